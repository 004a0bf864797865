"""What decides: ignored commits and reverts, the tracker, the pattern, the message."""

import msgspec
import pytest

from defectscan.history.fixes.decide import CommitReading, FixFinder
from defectscan.history.fixes.settings import FixSettings
from defectscan.pipeline.project import open_project
from tests.history.fixes.graphs import Graph, decision

TICKETS = ".defectscan/tickets.csv"
CONFIG = ".defectscan/config.toml"


@pytest.fixture
def tracked(folder):
    rows = (
        "SHOP-7,yes\nSHOP-8,no\n#12,yes\n#14,no\n#333,yes\n#456,yes\nPAY-5,yes\nPAY-5..PAY-20,no\n"
    )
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
        ("Fix crash\n\n    #14 0x4f5a in read_row src/reader.c:41", True),
        ("Fix crash\n\n#14 /srv/app/Cart.php(31): total()\n#15 {main}", True),
        ("Fix crash\n\n  * frame #14: 0x01 app`main\nThread #14 waits", True),
        ("Fix crash\n\nThe log of shop-8 shows it.", True),
        ("Fix crash, attempt #14", True),
        ("Add a theme\n\nText is now #333 on white.", False),
        ("Add a theme\n\n  color: #333;", False),
        ("Add a theme\n\nLinks are dark grey (#333)", False),
        ("Set the links to #333", False),
        ("Give headings the colour #333", False),
        ("Add a theme with #000333", False),
        ("Darken the text (#333)", True),
        ("Darken the text, closes #333", True),
        ("Round up #333", True),
        ("Redraw the text in dark mode #456", True),
        ("Mend the rounding rule #456", True),
        ("Give headings the colour #456", False),
        ("Fix crash\n\n#14: 0x4f5a in read_row", True),
        ("Round up\n\n#12", True),
        ("Round up\n\nRefs #12", True),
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


@pytest.mark.parametrize(
    ("merge", "fixes"),
    [
        ("Merge pull request #12 from a/b", ["t1"]),
        ("Merge pull request 'Rounding' (#12) from topic into main", ["t1"]),
        ("Auto merge of #12 - al:topic, r=bo", ["t1"]),
        ("Merged in topic (pull request #12)", []),
        ("Merge pull request #12 in SHOP/cart from topic to master", []),
        ("Merged PR 12: Rounding", []),
    ],
)
def test_a_pull_requests_number_is_a_ticket_where_issues_share_its_sequence(tracked, merge, fixes):
    assert Graph(tracked).pull_request(merge, "Start").fixes() == fixes


@pytest.mark.parametrize(
    ("typos", "real", "warns"), [(10, 12, True), (9, 0, False), (10, 20, False)]
)
def test_a_note_tells_of_many_commits_that_only_start_like_a_fix(folder, typos, real, warns):
    graph = Graph(folder)
    for number in range(typos + real):
        graph.add(f"c{number}", "root", "Fix typo" if number < typos else "Fix the total")
        graph.add(f"t{number}", "root", "Fix flaky test", ["tests/test_app.py"])
        graph.add(f"d{number}", "root", "docs: fix a link")
    assert ("fixes list --all" in graph.decide().passed_over_note) == warns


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


def test_stored_readings_give_the_same_decisions_without_the_messages(folder):
    graph = Graph(folder).pull_request("Merge branch 'fix-total'", "Round up", "Fix typo")
    graph.add("later", "merge", "Sort the rows\n\nThe old order caused a crash.")
    known = {}
    with open_project(folder.path) as project:
        finder = FixFinder(FixSettings(project))
        finder.decide(graph.commits, graph.paths, known)
        known = msgspec.msgpack.decode(msgspec.msgpack.encode(known), type=dict[str, CommitReading])
        bare = [commit._replace(body="") for commit in graph.commits]
        again = finder.decide(bare, graph.paths, known).by_commit
    assert [name for name, each in again.items() if each.is_fix] == ["t1", "later"]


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
            stamps.add(FixSettings(project).stamp)
    assert len(stamps) == len(changes)
