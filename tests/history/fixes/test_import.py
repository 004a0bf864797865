import json
import tracemalloc

import pytest

from defectscan.history.fixes import exports
from tests.samples import by_path, edit, twins

STORED = ".defectscan/tickets.csv"
JIRA = """Summary,Issue key,Issue id,Issue Type,Reporter,Labels,Labels
Rounding is off,SHOP-1,10001,Bug,reporter-a,,
"A secret title,
on two lines",SHOP-2,10002,Story,reporter-b,ui,bug
Tax,SHOP-4,10004,Bug,reporter-a,,
"""
OF_JIRA = "ticket,bug\nSHOP-1,yes\nSHOP-2,no\nSHOP-4,yes\n"
GITHUB = json.dumps(
    [
        {"number": 7, "title": "Rounding", "labels": [{"id": "x", "name": "type: Bug"}]},
        {"number": 9, "labels": [{"name": "not a bug"}, {"name": "enhancement"}]},
        {"number": 10, "labels": []},
        {"number": 11, "labels": [{"name": "help wanted"}]},
        {"number": 12, "labels": [], "issueType": {"name": "Bug"}},
    ]
)
GITLAB = """Title,Description,Issue ID,URL,State,Labels
Rounding,"Steps:
1. Pay",7,https://example.invalid/shop/cart/-/issues/7,Closed,"backend,type::bug"
Coupons,,9,https://example.invalid/shop/cart/-/issues/9,Closed,type::feature
"""
GLAB = json.dumps(
    [
        {"id": 907, "iid": 7, "labels": ["type::bug"], "issue_type": "issue"},
        {"id": 908, "iid": 8, "labels": [], "issue_type": "issue"},
        {"id": 909, "iid": 9, "labels": ["type::feature"], "issue_type": "issue"},
    ]
)


@pytest.fixture
def shop(repo):
    repo.commit("Start", twins("a.py", "b.py", "c.py", "d.py"))
    edit(repo, "SHOP-1 Round half up", "a.py")
    edit(repo, "SHOP-2 Fix the layout of coupons", "b.py")
    edit(repo, "SHOP-3 Fix the order of rows", "c.py")
    edit(repo, "Round the tax\n\nCloses #7", "d.py")
    return repo


def bring(repo, content, *options):
    path = repo.path.parent / "export"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return repo.run("fixes", "import", path, *options)


def stored(repo):
    return (repo.path / STORED).read_text()


def fixed(repo):
    return [path for path, file in sorted(by_path(repo).items()) if file["fixes"]]


def test_an_import_changes_the_next_scan_and_says_by_how_much(shop):
    assert fixed(shop) == ["b.py", "c.py"]
    outcome = bring(shop, JIRA)
    assert "2 commits are tied to these tickets. That adds 1 fix and removes 1" in outcome.out
    assert stored(shop) == OF_JIRA
    assert fixed(shop) == ["a.py", "c.py"]


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + JIRA.replace("\n", "\r\n").encode(),
        JIRA.encode("utf-16"),
        JIRA.replace("Tax", "Tàx").encode("cp1252"),
        JIRA.replace(",", ";"),
        JIRA.upper(),
        JIRA.lower(),
        JIRA + JIRA,
        JIRA.rstrip(),
        JIRA.replace("Bug", "\uff22\uff55\uff47", 1),
        "Exported from Jira\n\n" + JIRA,
        JIRA.replace("Tax", "x" * 200_000),
        "Issue Type,Issue key,Issue Type\nBug,SHOP-1,Bug\nStory,SHOP-2,\n,SHOP-4,Bug\n",
    ],
    ids=range(12),
)
def test_an_export_reads_the_same_however_it_was_saved(shop, content):
    assert bring(shop, content).code == 0
    assert stored(shop) == OF_JIRA


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (GITHUB, "#7,yes\n#9,no\n#12,yes\n"),
        (GITHUB.encode("utf-16"), "#7,yes\n#9,no\n#12,yes\n"),
        (GITLAB, "#7,yes\n#9,no\n"),
        ("ID,IID,Type,Labels\n9001,7.0,Issue,bug\n9002,9,Issue,\n", "#7,yes\n"),
        ("# Our bugs\nshop-1\n\n#7, 12\n", "#7,yes\n#12,yes\nSHOP-1,yes\n"),
        ("Issue key\nSHOP-1\nhttps://example.invalid/browse/SHOP-4\n", "SHOP-1,yes\nSHOP-4,yes\n"),
        ("- SHOP-1\n* SHOP-4", "SHOP-1,yes\nSHOP-4,yes\n"),
        (GLAB, "#7,yes\n#9,no\n"),
        (GLAB.replace("}, {", "}]\n[{"), "#7,yes\n#9,no\n"),
        ('[{"number": 7, "type": {"name": "Bug"}}, {"number": 8, "type": null}]', "#7,yes\n"),
        (OF_JIRA, "SHOP-1,yes\nSHOP-2,no\nSHOP-4,yes\n"),
    ],
    ids=range(11),
)
def test_each_kind_of_export(shop, content, rows):
    outcome = bring(shop, content)
    assert outcome.code == 0, outcome.err
    assert stored(shop) == "ticket,bug\n" + rows


def test_what_an_export_of_bugs_skips_is_no_bug_even_after_another_import(shop):
    bring(shop, "Issue key,Issue Type\nSHOP-1,Bug\nSHOP-4,Bug\n")
    assert fixed(shop) == ["a.py"]
    bring(shop, "Issue key,Issue Type\nSHOP-2,Bug\nSHOP-9,Task\n")
    assert fixed(shop) == ["a.py", "b.py"]


def test_importing_again_adds_and_updates(shop):
    bring(shop, JIRA)
    outcome = bring(shop, "Issue key,Issue Type\nSHOP-1,Story\nSHOP-3,Task\n")
    assert "1 new, 1 changed" in outcome.out
    assert stored(shop) == "ticket,bug\nSHOP-1,no\nSHOP-2,no\nSHOP-3,no\nSHOP-4,yes\n"


def test_importing_again_without_naming_a_type_loses_no_bug(shop):
    content = "Issue key,Issue Type\nSHOP-1,Bug\nSHOP-2,Incident\nSHOP-3,Story\n"
    bring(shop, content, "--bug", "Incident")
    assert "1 is kept from an earlier import: Incident" in bring(shop, content).out
    assert stored(shop) == "ticket,bug\nSHOP-1,yes\nSHOP-2,yes\nSHOP-3,no\n"


def test_a_label_says_no_only_where_it_names_another_kind(shop):
    answers = {
        "yes": ["bug", "Bug: non-critical", ":bug: crash"],
        "no": ["type::feature", "C-enhancement", "Feature request :sparkles:", "not-a-bug"],
        None: ["database", "A-parser", "I-crash", "area: docs", "needs test", "maybe bug"],
    }
    labels = [(label, answer) for answer, own in answers.items() for label in own]
    issues = [{"number": n, "labels": [label]} for n, (label, _) in enumerate(labels, 1)]
    assert "6 with no label that tells: database, A-parser" in bring(shop, json.dumps(issues)).out
    rows = [f"#{n},{answer}" for n, (_, answer) in enumerate(labels, 1) if answer]
    assert stored(shop).split() == ["ticket,bug", *rows]


@pytest.mark.parametrize(
    "remote", ["git@example.invalid:fork/Shop.git", "https://example.invalid/acme/shop/"]
)
def test_only_this_projects_issues_tie(repo, remote):
    repo.commit("Start", twins("a.py", "b.py", "c.py", "d.py"))
    repo.git("remote", "add", "origin", remote)
    edit(repo, "Round up\n\nCloses https://example.invalid/acme/shop/-/issues/2", "a.py")
    edit(repo, "Round down\n\nCloses https://example.invalid/other/lib/issues/2", "b.py")
    edit(repo, "Round off, closes acme/shop#2", "c.py")
    edit(repo, "Round out, closes other/lib#2", "d.py")
    assert "2 commits are tied" in bring(repo, "#2\n").out
    assert fixed(repo) == ["a.py", "c.py"]


def test_types_that_do_not_say_bug_are_listed_and_can_be_named(shop):
    content = JIRA.replace("Bug", "Fehler").replace("bug", "")
    assert "'Fehler' (2), 'Story' (1)" in bring(shop, content).err
    assert "'Fehler' (2)" in bring(shop, content, "--bug", "Feler").err
    assert bring(shop, content, "--bug", "fehler").code == 0
    assert stored(shop) == OF_JIRA


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "is empty"),
        ("[]", "holds no tickets"),
        (GITHUB[:-20], "cut off"),
        ('[{"number": 7}]', "has no labels"),
        ('[{"title": "Rounding"}]', "'number'"),
        ('[{"iid": 7, "web_url": "https://example.invalid/a/-/merge_requests/7"}]', "glab api"),
        (JIRA[:115], "line 3"),
        (JIRA[:-25], "line 5"),
        ("Issue key,Issue Type,Summary\nSHOP-1,Bug,a\nSHOP-5,Sto", "line 3: the file seems cut"),
        ("Issue key,Issue Type\nSHOP-1,Bug\nSHOP-5,Bu", "line 3: the file seems cut"),
        ("Vorgangsschlüssel,Vorgangstyp\nSHOP-1,Bug\n", "rename those of the key and the type"),
        ("Issue key,Summary\nSHOP-1,Rounding\n", "no column 'Issue Type'"),
        ("Issue key,Issue Type\nSHOP-1,Bug\nTotal,1\n", "line 3: 'Total'"),
        ("Issue key,Issue Type\nSHOP-1,Fehler\n", "--bug"),
        ("SHOP-1\nand the rest\n", "line 2: 'and'"),
        (b"PK\x03\x04\x00\x00", "not UTF-8 text"),
        (GITLAB.replace("cart/-/issues/9", "pay/-/issues/9"), "several projects"),
        ("PAY-5\n", "look like PAY-5, and the commits' like SHOP-3, in 'SHOP-3 Fix the order"),
    ],
    ids=range(18),
)
def test_a_failed_import_says_why_and_stores_nothing(shop, content, said):
    shop.write({STORED: "ticket,bug\nSHOP-9,yes\n"})
    outcome = bring(shop, content)
    assert outcome.code == 2
    assert said in outcome.err
    assert stored(shop) == "ticket,bug\nSHOP-9,yes\n"


def test_one_bad_file_among_several_stores_nothing(shop):
    shop.write({"good.csv": JIRA})
    assert shop.run("fixes", "import", "good.csv", "absent.csv").code == 2
    assert not (shop.path / STORED).exists()


def test_an_export_over_the_limit_is_refused_unread(shop):
    with (shop.path / "big.csv").open("wb") as stream:
        stream.truncate(exports.SIZE_LIMIT + 1)
    outcome = shop.run("fixes", "import", "big.csv")
    assert (outcome.code, "200 MiB" in outcome.err) == (2, True)


def test_an_export_that_may_be_cut_off_says_nothing_of_the_tickets_that_it_lacks(shop):
    rows = "".join(f"SHOP-{number},Bug\n" for number in [1, *range(4, 1003)])
    assert "may have cut it off" in bring(shop, "Issue key,Issue Type\n" + rows).err
    assert fixed(shop) == ["a.py", "b.py", "c.py"]


@pytest.mark.parametrize(
    ("heading", "bug", "story"), [("Parent id", "101", "105"), ("Parent key", "SHOP-1", "SHOP-5")]
)
def test_a_subtask_is_what_its_parent_is(shop, heading, bug, story):
    rows = [
        f"Issue key,Issue id,Issue Type,{heading}",
        f"SHOP-2,102,Sub-task,{bug}",
        f"SHOP-3,103,Subtask,{story}",
        "SHOP-4,104,Sub-task,999",
        "SHOP-1,101,Bug,",
        "SHOP-5,105,Story,",
    ]
    bring(shop, "\n".join(rows) + "\n")
    assert stored(shop) == "ticket,bug\nSHOP-1,yes\nSHOP-2,yes\nSHOP-3,no\nSHOP-5,no\n"


def test_a_report_that_was_found_wrong_is_no_bug(shop):
    outcomes = ["Fixed", "Not A Bug", "Works as Designed", "Duplicate"]
    rows = "".join(f"SHOP-{number},Bug,{each}\n" for number, each in enumerate(outcomes, 1))
    bring(shop, "Issue key,Issue Type,Resolution\n" + rows)
    labels = {7: "invalid input", 8: "invalid", 9: "status: by design"}
    bring(shop, json.dumps([{"number": n, "labels": ["bug", x]} for n, x in labels.items()]))
    assert stored(shop).split()[1:] == [
        *("#7,yes", "#8,no", "#9,no"),
        *("SHOP-1,yes", "SHOP-2,no", "SHOP-3,no", "SHOP-4,yes"),
    ]


def test_an_import_keeps_what_people_added(shop):
    rows = ["\ufeffOur tickets", "Why;Ticket;Bug", '"an outage; see the log";SHOP-2;Yes']
    last = "checked in März;SHOP-20..SHOP-30;no"
    (shop.path / ".defectscan").mkdir(exist_ok=True)
    (shop.path / STORED).write_bytes("\r\n".join([*rows, ";SHOP-4;no", last, ""]).encode())
    assert "says otherwise of SHOP-2" in bring(shop, JIRA).err
    expected = [*rows[:2], ";SHOP-1;yes", rows[2], ";SHOP-4;yes", last, ""]
    assert (shop.path / STORED).read_bytes().decode() == "\r\n".join(expected)
    assert fixed(shop) == ["a.py", "b.py", "c.py"]


@pytest.mark.parametrize("form", ["csv", "json"])
def test_reading_an_export_takes_little_more_memory_than_its_size(tmp_path, form):
    text, path = "A long description 🙂. " * 50, tmp_path / "export"
    rows = "".join(f"{number},bug,{text}\n" for number in range(1, 5001))
    issues = [{"number": number, "labels": ["bug"], "body": text} for number in range(1, 5001)]
    content = (
        json.dumps(issues, ensure_ascii=False) if form == "json" else "ID,Labels,Text\n" + rows
    )
    size = path.write_bytes(content.encode())
    tracemalloc.start()
    try:
        assert exports.read_export(path).size == 5000
        assert tracemalloc.get_traced_memory()[1] < 2.5 * size
    finally:
        tracemalloc.stop()


def test_thirty_issues_are_probably_not_all(shop):
    issues = [{"number": number, "labels": ["bug"]} for number in range(1, 31)]
    assert "--limit" in bring(shop, json.dumps(issues)).err


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("SHOP-1,maybe", "line 2: 'maybe'"),
        ("the first,yes", "line 2: 'the first'"),
        ("SHOP-1,yes\nshop-1,no", "line 3: an earlier line"),
    ],
)
def test_damaged_stored_tickets_are_named_and_not_overwritten(shop, rows, said):
    shop.write({STORED: f"ticket,bug\n{rows}\n"})
    for outcome in (shop.run("scan"), bring(shop, JIRA)):
        assert outcome.code == 2
        assert f"tickets.csv, {said}" in outcome.err
    assert stored(shop) == f"ticket,bug\n{rows}\n"
