"""Which commits count for which function."""

import json

import pytest

from defectscan.history.dates import day_of
from tests.conftest import DAY, START

SEND = '''\
def send(message, retries):
    """Deliver one message.

    It gives up in the end.
    """
    for attempt in range(retries):
        if message.deliver(attempt, "first class"):
            log.sent(message)
        queue.pause(attempt)
    return message.state
'''
KEEP = "def keep(box):\n    box.store(box.size + 1)\n    return box.label\n"
SEND_FIXED = SEND.replace("range(retries)", "range(retries + 1)")
PAY = """\
int pay(struct cart *cart)
{
\t/*
\t   Totals are in cents.
\t */
\tif (cart->total > limit(cart->owner, cart->day))
\t\treturn refuse(cart);
\treturn charge(cart);
}
"""


def indented(text):
    return "".join(f"    {line}" for line in text.splitlines(keepends=True))


@pytest.fixture
def mended(repo):
    repo.commit("Start", {"all.py": f"{SEND}\n\n{KEEP}"})
    repo.commit("Fix the last retry", {"all.py": f"{SEND_FIXED}\n\n{KEEP}"})
    return repo


def test_a_fix_is_its_functions_alone_and_knows_the_line_that_it_wrote(mended, pasts):
    mended.commit("Add", {"all.py": f"import log\nimport queue\n\n{SEND_FIXED}\n\n{KEEP}"})
    found = pasts(mended)
    assert (found.fixes("send"), found.fixes("keep")) == (["Fix the last retry"], [])
    assert found.of("send").fixes[0].wrote == (9,)


def test_a_line_that_was_rewritten_is_hit_and_no_longer_the_fixes_own(mended, pasts):
    mended.commit("Count from 1", {"all.py": SEND.replace("(retries)", "(1, retries + 2)")})
    [fix] = pasts(mended).of("send").fixes
    assert (fix.wrote, fix.hit) == ((), (6,))


def test_a_function_that_becomes_a_method_of_another_file_takes_its_past(mended, pasts):
    method = indented(SEND_FIXED.replace("(message, retries)", "(self, message, retries)"))
    moved = mended.commit("Move", {"all.py": KEEP, "mail.py": f"class Mailer:\n{method}"})
    found = pasts(mended)
    assert found.fixes("Mailer.send") == found.fixes("mail.py") == ["Fix the last retry"]
    assert found.fixes("all.py") == []
    assert [(m.commit.id, m.old_path) for m in found.of("Mailer.send").moves] == [(moved, "all.py")]
    assert found.born("mail.py") == START + DAY


def test_a_deleted_functions_fixes_go_to_no_neighbour_and_no_successor(mended, pasts):
    other = "def weigh(parcel):\n    scale.tare()\n    return scale.read(parcel)\n"
    mended.commit("Replace", {"all.py": f"{other}\n\n{KEEP}"})
    found = pasts(mended)
    assert found.fixes("all.py") == []
    assert (found.commits("weigh"), found.commits("keep")) == (["Replace"], ["Start"])


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.py", "    for attempt", "    # Each try.\n\n    for attempt"),
        ("a.py", "pause(attempt)", "pause(attempt)  # In seconds."),
        ("a.py", "It gives up in the end.", "It gives up.\n    Then it says so."),
        ("a.py", "log.sent(message)", "log.sent(\n                message,\n            )"),
        ("a.py", '"first class"', "'first class'"),
        ("a.py", "\n", "\r\n"),
        ("a.py", SEND[SEND.index('    """') : SEND.index("    for ")], ""),
        ("a.c", "\t/*\n\t   Totals are in cents.\n\t */\n", ""),
        ("a.py", "    ", "\t"),
        ("a.c", "Totals are in cents.", "Totals are in pence."),
        ("a.c", "(cart->owner, cart->day)", "(cart->owner,\n\t\t\tcart->day)"),
        ("a.c", "cart)\n{", "cart) {"),
    ],
)
def test_comments_and_layout_are_no_edit(repo, pasts, path, old, new):
    text, name = (SEND, "send") if path == "a.py" else (PAY, "pay")
    assert old in text
    repo.commit("Start", {path: text})
    repo.commit("Fix a crash", {path: text.replace(old, new)})
    found = pasts(repo)
    assert found.commits(name) == found.commits(path) == ["Start"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("        queue.pause", "    queue.pause"),
        ("first class", "firstclass"),
        ("first class", "first class # 2"),
        ("    return message.state\n", ""),
        ("def send", "@retrying\ndef send"),
        ("pause(attempt)", "pause((attempt,))"),
        ("        queue.pause", "\n    queue.pause"),
        ("    return message.state", "    # Call it.\n    return message.state()"),
        (
            "            log.sent(message)\n        queue.pause(attempt)\n",
            "            queue.pause(attempt)\n        log.sent(message)\n",
        ),
    ],
)
def test_what_changes_behaviour_is_an_edit_however_small(repo, pasts, old, new):
    repo.commit("Start", {"a.py": f"{KEEP}\n\n{SEND}\n\nDONE = finish()\n"})
    repo.commit("Fix a crash", {"a.py": f"{KEEP}\n\n{SEND.replace(old, new)}\n\nDONE = finish()\n"})
    found = pasts(repo)
    assert (found.fixes("send"), found.fixes("keep")) == (["Fix a crash"], [])


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("a.c", "int f(int x)\n{\n\tif (x > 3);\n\t\tstop(x);\n}\n", "3);", "3)"),
        ("a.c", "int f(int x)\n{\n\treturn x\n\t\t* rate\n\t\t+ 1;\n}\n", "rate", "tax"),
        ("a.rb", "def f(x)\n  puts 'Hi #{x}'\nend\n", "'Hi #{x}'", '"Hi #{x}"'),
        ("a.py", 'def f():\n    return [\n        "#fff",\n    ]\n', "fff", "eee"),
        ("a.py", '@route(\n    "/x",\n)\ndef f():\n    return 2\n', "/x", "/y"),
        ("a.js", "function f(xs) {\n  return send(xs.map((x) => x.id), 1);\n}\n", "1)", "2)"),
    ],
)
def test_code_that_looks_like_layout_or_a_comment_is_an_edit(repo, pasts, path, text, old, new):
    repo.commit("Start", {path: text})
    repo.commit("Fix a crash", {path: text.replace(old, new)})
    assert pasts(repo).fixes("f") == ["Fix a crash"]


@pytest.mark.parametrize(
    ("suffix", "text", "changes"),
    [
        ("rs", "fn area(w: u32) -> u32 {\n    let i = inner(w);\n    i * 3\n}\n", {"fn": "pub fn"}),
        ("rb", "def area(all)\n  sum = all.sum\n  sum * 3\nend\n", {"(all)": "(all, tax)"}),
        ("ts", "function area(w) {\n  const i = w.in()\n  return 3\n}\n", {")\n": ");\n"}),
        ("py", "def area(job):\n    s = job.load()\n    return job.put(s, 3)\n", {"job": "self"}),
    ],
)
def test_a_small_function_that_is_moved_and_changed_keeps_its_past(
    repo, pasts, suffix, text, changes
):
    [(old, new)], stays = changes.items(), f"a.{suffix}"
    repo.commit("Start", {stays: text})
    repo.commit("Fix a crash", {stays: text.replace("3", "4")})
    repo.commit("Move", {stays: "\n", f"b.{suffix}": text.replace("3", "4").replace(old, new)})
    assert pasts(repo).fixes("area") == ["Fix a crash"]


QUERY = '''\
def f(cursor, day):
    cursor.run(
        """SELECT id FROM orders
        # WHERE due < 1
        AND colour = #fff""",
    )
    package = cursor.get(day)
    return cursor.rate + day * package
'''
HEREDOC = "def f(x)\n  run <<~SQL\n    # WHERE due < 1\n  SQL\nend\n"
TEMPLATE = "function f(x) {\n  return `\n    // due < 1\n  `.replace(/[/*]+x/, 'a')\n}\n"
RAW_STRING = "package a\n\nfunc f() string {\n\treturn `\n\t// due < 1\n`\n}\n"


@pytest.mark.parametrize("beside_an_edit", [False, True])
@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("a.py", QUERY, "SELECT id", "SELECT *"),
        ("a.py", QUERY, "due < 1", "due < 2"),
        ("a.py", QUERY, "#fff", "#000"),
        ("a.py", QUERY, "get(day)", "get(day + 1)"),
        ("a.py", QUERY, "cursor.rate + day *", "(\n        cursor.rate + day\n    ) *"),
        ("a.py", "def f(xs):\n  for x in xs:\n    x.go()\n    return x\n", "  return", "return"),
        ("a.rb", HEREDOC, "due < 1", "due < 2"),
        ("a.js", TEMPLATE, "due < 1", "due < 2"),
        ("a.js", TEMPLATE, "'a'", "'b'"),
        ("a.go", RAW_STRING, "due < 1", "due < 2"),
    ],
)
def test_only_the_tokens_may_say_that_a_fix_changed_nothing(
    repo, pasts, path, text, old, new, beside_an_edit
):
    other = {
        "py": "\n\ndef g():\n    return {}\n",
        "rb": "\ndef g\n  {}\nend\n",
        "js": "\nfunction g() {{\n  return {}\n}}\n",
        "go": "\nfunc g() int {{\n\treturn {}\n}}\n",
    }[path[2:]]
    repo.commit("Start", {path: text + other.format(10)})
    repo.commit("Fix a crash", {path: text.replace(old, new) + other.format(10 + beside_an_edit)})
    assert pasts(repo).fixes("f") == ["Fix a crash"]


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("about.py", '__version__ = "1.0.{}"'),
        ("about.py", "VERSION = (1, 0, {})"),
        ("version.h", "#define SHOP_VERSION_PATCH {}"),
        ("version.go", 'const Version = "v1.0.{}-rc1"'),
        ("version.rb", '  VERSION = "1.0.{}".freeze'),
        ("Version.java", '    public static final String VERSION = "1.0.{}";'),
    ],
)
def test_a_version_number_that_a_fix_raises_in_passing_is_no_fix(repo, pasts, path, line):
    repo.commit("Start", {"a.py": SEND, path: f"{line.format(0)}\n"})
    repo.commit("Fix a crash", {"a.py": SEND_FIXED, path: f"{line.format(1)}\n"})
    found = pasts(repo)
    assert (found.fixes("a.py"), found.fixes(path)) == (["Fix a crash"], [])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("b.py", "def f(peer):\n    return peer.version >= NUMBER\n"),
        ("b.py", 'def f(peer):\n    version = "1.NUMBER"\n    return peer.ask(version)\n'),
        ("b.go", 'package b\n\nfunc f() {\n\tversion := "1.NUMBER"\n\task(version)\n}\n'),
        ("b.py", "MIN_VERSION = (3, NUMBER)\nrun(MIN_VERSION)\n"),
        ("b.c", "#define CONVERSION_STEPS NUMBER\nint f(void) { return 0; }\n"),
    ],
)
def test_what_only_looks_like_a_version_number_is_code(repo, pasts, path, text):
    repo.commit("Start", {"a.py": SEND, path: text.replace("NUMBER", "2")})
    repo.commit("Fix a crash", {"a.py": SEND_FIXED, path: text.replace("NUMBER", "3")})
    assert pasts(repo).fixes(path) == ["Fix a crash"]


def test_a_shell_scripts_patterns_of_paths_enclose_no_comment(repo, pasts):
    text = 'list() {\n  case $1 in\n    /*) go "$1" ;;\n  esac\n  sort -n\n  ls -d "$1"/*/\n}\n'
    repo.commit("Start", {"a.sh": text})
    repo.commit("Fix a crash", {"a.sh": text.replace("sort -n", "sort -r")})
    assert pasts(repo).fixes("list") == ["Fix a crash"]


def test_a_fix_that_lands_again_after_its_revert_counts_once(mended, pasts):
    mended.commit('Revert "Fix the last retry"', {"all.py": f"{SEND}\n\n{KEEP}"})
    mended.commit("Fix the last retry", {"all.py": f"{SEND_FIXED}\n\n{KEEP}"})
    assert pasts(mended).fixes("send") == ["Fix the last retry"]


def test_a_merged_copy_of_the_tree_with_no_parent_cuts_off_no_history(mended, pasts):
    mended.commit("Add", {"other.py": KEEP.replace("keep", "hold")})
    mended.commit("Fix a leak", {"other.py": KEEP.replace("keep", "hold").replace("1", "2")})
    mended.git("checkout", "--quiet", "--orphan", "copy")
    mended.commit("Grow", {"other.py": KEEP.replace("keep", "hold").replace("1", "3")})
    mended.git("checkout", "--quiet", "main")
    mended.git("merge", "--no-commit", "--allow-unrelated-histories", "-X", "theirs", "copy")
    mended.commit("Join")
    found = pasts(mended)
    assert found.commits("send") == ["Fix the last retry", "Start"]
    assert found.commits("hold") == ["Grow", "Fix a leak", "Add"]


def test_history_that_git_replace_joins_on_gets_a_note(mended, pasts):
    assert not pasts(mended).history.notes
    mended.git("replace", "--graft", "HEAD")
    assert "git replace" in pasts(mended).history.notes[0]


def test_a_table_that_is_too_costly_to_compare_counts_for_its_file(repo, pasts):
    def table(shift):
        return (
            "T = [\n" + "".join(f" {n if n % 2 else -n - shift},\n" for n in range(21_000)) + "]\n"
        )

    repo.commit("Start", {"table.py": table(0)})
    repo.commit("Fix the wrong rates", {"table.py": table(50_000)})
    found = pasts(repo)
    assert found.fixes("table.py") == ["Fix the wrong rates"]
    assert "table.py, or it is too large to compare" in found.history.notes[0]


def test_a_deletion_that_is_reverted_loses_nothing(mended, pasts):
    for files in ({"all.py": None}, {"all.py": KEEP}):
        mended.commit("Drop", files)
        mended.commit("Bring back", {"all.py": f"{SEND_FIXED}\n\n{KEEP}"})
    assert pasts(mended).fixes("send") == ["Fix the last retry"]


def test_a_copy_whose_original_is_then_deleted_has_its_past(mended, pasts):
    mended.commit("Copy", {"mail.py": f"{SEND_FIXED}\n\n{KEEP}"})
    mended.commit("Drop", {"all.py": None})
    assert pasts(mended).fixes("send") == ["Fix the last retry"]


def test_the_same_change_in_another_function_is_another_fix(repo, pasts):
    guard = "    if not {0}:\n        log.empty()\n        count.up()\n        return None\n"
    first, second = (KEEP.replace("keep", name) for name in ("one", "two"))
    guarded = [text.replace(":\n", ":\n" + guard.format("box")) for text in (first, second)]
    repo.commit("Start", {"a.py": f"{first}\n\n{second}"})
    repo.commit("Take no box", {"a.py": f"{guarded[0]}\n\n{second}"})
    repo.commit("Fix a crash", {"a.py": "\n\n".join(guarded)})
    assert [pasts(repo).fixes(name) for name in ("one", "two")] == [[], ["Fix a crash"]]


def test_a_branchs_fix_follows_a_function_that_main_moved_meanwhile(repo, pasts):
    other = "def weigh(parcel):\n    return scale.read(parcel)\n\n\n"
    repo.commit("Start", {"all.py": f"{SEND}\n\n{KEEP}", "mail.py": other})
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit("Fix the last retry", {"all.py": f"{SEND_FIXED}\n\n{KEEP}"})
    repo.git("switch", "--quiet", "main")
    repo.commit("Move", {"all.py": KEEP, "mail.py": other + SEND})
    repo.git("merge", "--quiet", "--strategy=ours", "--no-commit", "topic")
    repo.commit("Join", {"mail.py": other + SEND_FIXED})
    assert pasts(repo).fixes("send") == ["Fix the last retry"]


def test_a_checkout_with_other_line_ends_has_the_same_history(mended, pasts):
    mended.commit("Import", {"all.py": f"import log\n\n{SEND_FIXED}\n\n{KEEP}"})
    mended.commit("Import more", {"all.py": f"import log, os\n\n{SEND_FIXED}\n\n{KEEP}"})
    path = mended.path / "all.py"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert pasts(mended).commits("send") == ["Fix the last retry", "Start"]


def test_a_script_that_is_known_by_its_first_line_has_fixes(repo, pasts):
    repo.commit("Start", {"deploy": f"#!/usr/bin/env python3\n{SEND}", "LICENSE": "Ours.\n"})
    repo.commit("Fix a crash", {"deploy": f"#!/usr/bin/env python3\n{SEND_FIXED}"})
    repo.commit("Fix a leak", {"LICENSE": "Yours.\n"})
    found = pasts(repo)
    assert found.fixes("send") == ["Fix a crash"]
    assert [edit.is_fix for edit in found.history.edits] == [False, True, False]


def test_a_fixs_import_stays_behind_without_the_fix(repo, pasts):
    repo.commit("Start", {"all.py": f"{SEND}\n\n{KEEP}"})
    repo.commit("Fix a crash", {"all.py": f"import log\n\n{SEND_FIXED}\n\n{KEEP}"})
    repo.commit("Move", {"all.py": f"import log\n\n{KEEP}", "mail.py": SEND_FIXED})
    assert pasts(repo).fixes("all.py") == []


@pytest.mark.parametrize("staged", [False, True])
def test_uncommitted_edits_and_moves_shift_lines_and_lose_nothing(mended, pasts, staged):
    assert pasts(mended).of("send").fixes[0].wrote == (6,)
    text = "\n\n" + SEND_FIXED.replace("log.sent", "log.done")
    mended.write({"all.py": KEEP, "mail.py": text})
    if staged:
        mended.git("add", "--all")
    past = pasts(mended).of("send")
    assert (past.fixes[0].wrote, past.commits_in_a_year) == ((8,), 2)
    assert past.moves == [(None, "all.py")]


def test_an_uncommitted_file_is_newborn_and_has_no_commit(mended, pasts):
    mended.write({"new.py": KEEP.replace("keep", "hold").replace("box", "jar")})
    found = pasts(mended)
    assert (found.born("new.py"), found.commits("hold")) == (found.history.now, [])
    assert found.history.file_activity.commits_in_a_year == [2, 0]


@pytest.mark.parametrize("options", [(), ("-x",)])
def test_a_backport_that_is_merged_back_is_one_fix(repo, pasts, options):
    repo.commit("Start", {"all.py": f"{SEND}\n\n{KEEP}"})
    repo.git("branch", "release")
    later = KEEP.replace("+ 1", "+ 2")
    repo.commit("Grow", {"all.py": f"{SEND}\n\n{later}"})
    fix = repo.commit("Fix the last retry", {"all.py": f"{SEND_FIXED}\n\n{later}"})
    repo.git("switch", "--quiet", "release")
    repo.git("cherry-pick", *options, fix, GIT_COMMITTER_DATE=f"@{START + 4 * DAY} +0000")
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-commit", "release")
    repo.commit("Join", day=5)
    assert pasts(repo).fixes("send") == ["Fix the last retry"]


def test_a_subtree_keeps_its_past_under_its_folder(mended, pasts):
    library = mended.git("rev-parse", "HEAD")
    mended.git("switch", "--quiet", "--orphan", "app")
    mended.commit("Start the app", {"all.py": "def run(app):\n    return app.go()\n"})
    mended.git("merge", "-s", "ours", "--no-commit", "--allow-unrelated-histories", library)
    mended.git("read-tree", "--prefix=lib/", "-u", library)
    mended.commit("Add the library")
    found = pasts(mended)
    assert (found.fixes("lib/all.py"), found.fixes("all.py")) == (["Fix the last retry"], [])


def test_an_octopus_merge_brings_each_branchs_fix(repo, pasts):
    names = ["one", "two", "three"]
    text = "\n\n".join(KEEP.replace("keep", name).replace("box", f"{name}_box") for name in names)
    repo.commit("Start", {"a.py": text})
    for name in names:
        repo.git("switch", "--quiet", "--create", name, "main")
        repo.commit(f"Fix a crash in {name}", {"a.py": text.replace(f"{name}_box.size", "0")})
    repo.git("merge", "--quiet", "--no-commit", "one", "two")
    repo.commit("Join")
    assert len(repo.git("log", "-1", "--format=%P").split()) == 3
    assert [pasts(repo).fixes(name) for name in names] == [[f"Fix a crash in {n}"] for n in names]


def notebook(code, output):
    cell = {"cell_type": "code", "outputs": [{"text": output}], "source": code.splitlines(True)}
    return json.dumps({"cells": [cell], "nbformat": 4}, indent=1)


def test_a_notebooks_code_has_a_past_and_its_output_is_no_edit(repo, pasts):
    repo.commit("Start", {"a.ipynb": notebook(f"{SEND}\n{KEEP}", ["1"])})
    repo.commit("Fix a crash", {"a.ipynb": notebook(f"{SEND_FIXED}\n{KEEP}", ["2", "3"])})
    repo.commit("Fix a leak", {"a.ipynb": notebook(f"{SEND_FIXED}\n{KEEP}", ["4"])})
    found = pasts(repo)
    assert found.fixes("send") == found.fixes("a.ipynb") == ["Fix a crash"]
    assert found.fixes("keep") == []


def test_a_binary_version_loses_nothing_that_came_after_it(repo, pasts):
    repo.commit("Start", {"a.py": bytes(range(256)) * 9})
    repo.commit("Write", {"a.py": SEND})
    repo.commit("Fix a crash", {"a.py": SEND_FIXED})
    assert pasts(repo).fixes("send") == ["Fix a crash"]


def test_before_a_huge_version_fixes_are_the_files_and_a_note_says_so(mended, pasts):
    mended.commit("Paste", {"all.py": SEND_FIXED + "# data\n" * 400_000})
    mended.commit("Cut", {"all.py": SEND_FIXED})
    found = pasts(mended)
    assert (found.fixes("all.py"), found.fixes("send")) == (["Fix the last retry"], [])
    assert "all.py" in found.history.notes[0]


def test_the_users_diff_settings_change_nothing(mended, pasts, tmp_path, monkeypatch):
    (tmp_path / "attributes").write_text("* -diff\n")
    settings = (
        "[diff]\nnoprefix=true\ncontext=9\ninterHunkContext=9\nexternal=false\nrenames=copies"
    )
    attributes = f"[core]\nattributesFile={(tmp_path / 'attributes').as_posix()}"
    (tmp_path / "config").write_text(f"{settings}\n[color]\nui=always\n{attributes}\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    mended.write({".git/info/attributes": "*.py diff=odd\n"})
    mended.git("config", "diff.odd.textconv", "false")
    assert pasts(mended).of("send").fixes[0].wrote == (6,)


def test_a_repository_of_sha256_ids_is_read(folder, repo, pasts):
    repo.path = folder.path
    repo.git("init", "--quiet", "--object-format=sha256")
    repo.commit("Start", {"a.py": SEND})
    repo.commit("Fix a crash", {"a.py": SEND_FIXED})
    repo.write({"a.py": f"\n{SEND_FIXED}"})
    assert pasts(repo).of("send").fixes[0].wrote == (7,)


def test_in_a_busy_project_old_fixes_count_for_the_file_that_got_the_code(
    mended, pasts, monkeypatch
):
    monkeypatch.setattr("defectscan.history.log_cache._MOST_CHANGED_FILES", 0)
    mended.commit("Move", {"all.py": KEEP, "mail.py": SEND_FIXED}, day=1200)
    found = pasts(mended)
    assert (day_of(found.history.functions_start), day_of(found.history.now)) == (
        "2021-12-01",
        "2023-12-27",
    )
    assert (found.fixes("mail.py"), found.fixes("all.py")) == (["Fix the last retry"], [])
    assert found.fixes("send") == []
    mended.write({".defectscan/config.toml": "function-years = 8\n"})
    assert pasts(mended).fixes("send") == ["Fix the last retry"]
