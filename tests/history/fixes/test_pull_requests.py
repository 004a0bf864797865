import random

import pytest

from defectscan.history.fixes.pull_requests import find_pull_requests
from tests.history.fixes.graphs import Graph

PULL = "Merge pull request #7 from shop/topic\n\n"


@pytest.mark.parametrize(
    "merge",
    [
        PULL + "Fix crash on an empty cart",
        "Merge pull request #7 from shop/fix-empty-cart\n\nEmpty carts",
        "Merge pull request #7 from someone/master\n\nFix crash on an empty cart",
        "Merge branch 'topic' into 'main'\n\nFix crash on an empty cart\n\nSee merge request a/b!7",
        "Merge branch 'bugfix/empty-cart'",
        "Merge branch 'hotfix/1.2.1'",
        "Merge remote-tracking branch 'origin/hotfix/1.2.1' into develop",
        "Merge pull request #7 from shop/feature/next\n\nFix crash on an empty cart",
        "Merge pull request #7 in SHOP/cart from bugfix/empty-cart to master",
        "Auto merge of #7 - al:topic, r=bo\n\nFix crash on an empty cart",
        "Rollup merge of #7 - al:fix-empty-cart, r=bo\n\nEmpty carts",
        "Merge #7\n\n7: fix: keep the last row r=bo a=al\n\nIt was dropped.",
        "Merged in topic (pull request #7)\n\nFix crash on an empty cart",
        "Merge pull request 'Fix crash on an empty cart' (#7) from topic into main",
        "Merged PR 7: Fix crash on an empty cart",
        'Merge "Fix crash on an empty cart"',
        "Fix crash on an empty cart (#7)",
    ],
)
def test_a_pull_request_is_one_fix_when_only_its_merge_says_so(folder, merge):
    assert Graph(folder).pull_request(merge, "Start on it", "Address review").fixes() == ["t1 t2"]


@pytest.mark.parametrize(
    "merge",
    [
        "Merge pull request #7 from bugs-bunny/export\n\nCSV export",
        "Auto merge of #7 - crash-override:export, r=bugs\n\nCSV export",
        "Merge #7\n\n7: CSV export r=bugs a=crash",
        "Merge pull request 'CSV export' (#7) from fix-it/shop:export into main",
        "Merge remote-tracking branch 'bugs-bunny/export'",
    ],
)
def test_the_names_of_people_say_nothing(folder, merge):
    assert Graph(folder).pull_request(merge, "Start on it", "Go on").fixes() == []


def test_its_title_stands_for_it(folder):
    graph = Graph(folder).pull_request(PULL + "Fix the total", "Start on it", "Go on")
    lead = graph.decide().by_commit["t1"].lead
    assert (lead.id, lead.subject) == ("merge", "Fix the total")


def test_what_rides_along_is_no_part_of_the_fix(folder):
    steps = ["refactor: split the reader", "Round up", "Fix typo", "Update license year"]
    assert Graph(folder).pull_request(PULL + "Fix the total", *steps).fixes() == ["t2"]


def test_a_features_own_repairs_are_no_fixes_but_a_named_bug_is(folder):
    steps = ["Add coupons", "small fix", "Handle no coupon", "Fix crash in the cart"]
    assert Graph(folder).pull_request(PULL + "feat: coupons", *steps).fixes() == ["t4"]


def test_several_fixes_on_a_branch_are_one_unless_they_name_different_tickets(folder):
    merge = "Merge branch 'topic'"
    assert Graph(folder).pull_request(merge, "Fix the total", "Fix the tax").fixes() == ["t1 t2"]
    steps = ["SHOP-1: Fix the total", "SHOP-2: Fix the tax", "SHOP-1: Fix its sign"]
    assert Graph(folder).pull_request(merge, *steps).fixes() == ["t1 t3", "t2"]


@pytest.mark.parametrize(
    "merge",
    [
        "Merge branch 'release/2.1'\n\nFix crash",
        "Merge branch '2.x' into main",
        "Merge branch 'bugfix/2.x' into main",
        "Merge branch 'maintenance/3.3.x' into main following the bug fix release",
        "Merge pull request #9 from shop/develop\n\nBug fixes",
        "Merge pull request #9 from shop/release-2.1\n\nFix crash",
        "Merge branch 'main' into fix-crash",
        "Merge remote-tracking branch 'origin/master' into bugfix/cart",
        "Merge branch 'fix-cart' of example.invalid:shop into fix-cart",
        "Merge tag 'v2.1'\n\nBug fixes",
        "fix: merge main",
        "Fix conflicts with develop",
    ],
)
def test_a_long_lived_branch_makes_no_fix_and_swallows_none(folder, merge):
    graph = Graph(folder).pull_request(merge, "Fix the total", "Round up", "Fix the tax")
    assert graph.fixes() == ["t1", "t3"]


def test_a_branch_that_gathers_pull_requests_is_long_lived_by_any_name(folder):
    graph = Graph(folder).add("a", "root", "Round up").add("b", "a", "Go on")
    graph.add("m", "a b", PULL + "Fix the total").add("c", "m", "Fix the tax")
    graph.add("top", "root c", "Merge branch 'autumn-fixes'")
    assert graph.fixes() == ["b", "c"]


def test_a_branch_of_very_many_commits_is_too(folder):
    graph = Graph(folder).pull_request(PULL + "Fix it all", *["Go on"] * 20, "Fix the tax")
    assert graph.fixes() == ["t21"]


def test_main_merged_into_a_fix_keeps_its_own_commits(folder):
    graph = Graph(folder).add("t1", "root", "Start on it")
    graph.add("a", "root", "Sort by date").add("b", "a", "Fix the tax")
    graph.add("sync", "t1 b", "Merge branch 'main' into topic").add("t2", "sync", "Go on")
    graph.add("merge", "b t2", PULL + "Fix the total")
    assert graph.fixes() == ["b", "t1 t2"]


def test_a_pull_request_of_many_files_is_a_sweep(folder):
    graph = Graph(folder).add("a", "root", "Start", [f"a{n}.py" for n in range(7)])
    graph.add("b", "a", "Go on", [f"b{n}.py" for n in range(6)])
    assert graph.add("merge", "root b", PULL + "Fix the total").fixes() == []


def test_a_reverted_pull_request_is_no_fix(folder):
    merge = 'Merge pull request #8 from shop/revert-7-fix-cart\n\nRevert "Fix the total"'
    assert Graph(folder).pull_request(merge, "Go back").fixes() == []


def test_parents_may_lie_outside_the_window(folder):
    graph = Graph(folder).pull_request(PULL + "Fix the total", "Start on it", "Go on")
    del graph.commits[:2]
    assert graph.fixes() == ["t2"]


@pytest.mark.parametrize("seed", range(20))
def test_a_pull_request_holds_only_what_its_merge_brought_and_shares_nothing(folder, seed):
    draw, graph, reach = random.Random(seed), Graph(folder), {"root": {"root"}}
    for number in range(60):
        recent = list(reach)[-6:]
        parents = draw.sample(recent, min(draw.choice([1, 1, 2]), len(recent)))
        graph.add(f"c{number}", " ".join(parents), PULL + "Work")
        reach[f"c{number}"] = {f"c{number}"}.union(*map(reach.get, parents))
    seen = []
    for pull in find_pull_requests(graph.commits):
        first, second = map(reach.get, pull.merge.parents)
        assert {commit.id for commit in pull.commits} <= second - first
        seen += pull.commits
    assert seen
    assert len(seen) == len(set(seen))
