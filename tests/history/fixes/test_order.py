"""What decides: ignored commits and reverts, the tracker, the pattern, the message."""

import pytest

from defectscan.history.fixes.decide import FixFinder
from defectscan.pipeline.project import open_project
from tests.history.fixes.graphs import Graph, decision

TICKETS = ".defectscan/tickets.csv"
CONFIG = ".defectscan/config.toml"


@pytest.fixture
def tracked(folder):
    rows = "SHOP-7,yes\nSHOP-8,no\n#12,yes\n#14,no\nPAY-5,yes\nPAY-5..PAY-20,no\n"
    folder.write({TICKETS: "ticket,bug\n" + rows})
    return folder


@pytest.mark.parametrize(
    ("message", "is_fix"),
    [
        ("SHOP-7: Add rounding", True),
        ("shop-7; round up", True),
        ("Round up (#12)", True),
        ("Round up\n\nCloses #12", True),
        ("Round up\n\nRefs: SHOP-7", True),
        ("Round up\n\nFixes https://example.invalid/a/b/issues/12", True),
        ("SHOP-8, SHOP-7: Round up", True),
        ("SHOP-8: Fix crash", False),
        ("SHOP-8: Round up\n\nLike SHOP-7", False),
        ("Fix crash\n\nIt was introduced by SHOP-8.", True),
        ("Round up\n\nSee also #12", False),
        ("Round up other/project#12", False),
        ("Fix crash in wishlist, caused by SHOP-8", True),
        ("Fix crash (regression from #14)", True),
        ("Add a wishlist, see #12", False),
        ("Add a wishlist, see also #11, #13 and #12", False),
        ("Mend the broken login #12", True),
        ("Fix the layout after login (SHOP-8)", False),
        ("Round up\n\nFixes #14, #12", True),
        ("Round up\n\nCloses #4, #6 and #12", True),
        ("Round up\n\nCloses #4, unlike #12", False),
        ("Round up\n\nCloses https://example.invalid/a/b/-/work_items/12", True),
        ("SHOP-70: Round up", False),
        ('Revert "SHOP-7: Round up"', False),
        ("PAY-5: Round up", True),
        ("PAY-6: Fix crash", False),
        ("PAY-21: Fix crash", True),
        ("Fix crash (#13)", True),
    ],
)
def test_the_tracker_decides_for_a_ticket_that_it_knows(tracked, message, is_fix):
    assert decision(tracked, message).is_fix == is_fix


@pytest.mark.parametrize(
    "merge",
    [
        "Merge pull request #3 from shop/topic\n\nSHOP-7 Rounding",
        "Merge pull request #3 from shop/feature/SHOP-7_rounding",
        "Merge branch '12-rounding' into 'main'",
        "Merge branch 'topic' into 'main'\n\nRounding\n\nCloses #12\n\nSee merge request a/b!14",
    ],
)
def test_a_merge_ties_its_commits_to_a_ticket(tracked, merge):
    assert Graph(tracked).pull_request(merge, "Start", "feat: go on").fixes() == ["t1 t2"]


def test_a_merges_ticket_that_is_no_bug_overrules_the_messages(tracked):
    graph = Graph(tracked).pull_request("Merge branch 'SHOP-8'", "Fix crash", "SHOP-7: Round up")
    assert graph.fixes() == ["t2"]


def test_a_pull_requests_number_is_no_ticket(tracked):
    assert Graph(tracked).pull_request("Merge pull request #12 from a/b", "Start").fixes() == []


def test_the_pattern_comes_after_the_tracker_and_reverts_and_before_the_message(tracked):
    tracked.write({CONFIG: "fix-pattern = 'behebt'"})
    assert decision(tracked, "Behebt die Summe").is_fix
    assert not decision(tracked, "SHOP-8 behebt die Summe").is_fix
    assert not decision(tracked, 'Revert "Behebt die Summe"').is_fix
    assert not decision(tracked, "Fix crash").is_fix
    assert Graph(tracked).pull_request("Merged PR 3: Behebt es", "Los").fixes() == ["t1"]


def test_an_ignored_commit_is_no_fix_whatever_the_tracker_says(tracked):
    tracked.write({".git-blame-ignore-revs": "a" * 40})
    found = Graph(tracked).add("a" * 40, "root", "SHOP-7").decide().by_commit["a" * 40]
    assert (found.is_fix, found.is_ignored) == (False, True)


@pytest.mark.parametrize(("matching", "warns"), [(6, True), (5, False)])
def test_a_pattern_that_matches_most_commits_points_to_the_tracker(folder, matching, warns):
    folder.write({CONFIG: r"fix-pattern = 'SHOP-\d+'"})
    graph = Graph(folder)
    for number in range(10):
        graph.add(f"c{number}", "root", f"SHOP-{number}" if number < matching else "Tidy")
    assert ["fixes import" in note for note in graph.decide().notes] == [True] * warns


def test_the_stamp_moves_with_all_that_decides(folder):
    changes = [
        {},
        {CONFIG: "fix-pattern = 'a'"},
        {".git-blame-ignore-revs": "a" * 40},
        {TICKETS: "ticket,bug\n#1,yes\n"},
        {TICKETS: "ticket,bug\n#1,no\n"},
    ]
    stamps = set()
    for files in changes:
        folder.write(files)
        with open_project(folder.path) as project:
            stamps.add(FixFinder(project).stamp)
    assert len(stamps) == len(changes)
