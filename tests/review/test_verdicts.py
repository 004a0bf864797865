"""What `review` says of the earlier fixes that a change touches, on real repositories."""

import json
import os
import random
import re
from pathlib import Path

import pytest

from defectscan.change.tokens import read_tokens
from defectscan.history.verdicts.comparison import TokenDiff, essential
from defectscan.history.verdicts.moves import ChangedCode
from defectscan.history.verdicts.rule import TouchedFile, verdict_of
from defectscan.metrics.languages import language_of
from tests.gate.test_formats import commands

NOTES, TESTS = "src/notes.py", "tests/test_notes.py"
CHECK = "    if note.owner != user.id:\n        raise PermissionError(note.id)\n"
FIXED = f"""\
def delete_note(store, user, note_id):
    note = store.find(note_id)
{CHECK}    store.remove(note)
    store.flush()
    return note


def count_notes(store):
    return len(store.notes)
"""
BROKEN = FIXED.replace(CHECK, "")
TEST = "def test_a_stranger_cannot_delete():\n    assert refuses(delete_note)\n"
OTHER_TEST = "def test_count():\n    assert count_notes(EMPTY) == 0\n\n\n"
HELPER = f"def check_owner(note, user):\n{CHECK}"
CALLING = FIXED.replace(CHECK, "    check_owner(note, user)\n")


@pytest.fixture
def notes(repo):
    repo.commit("Start", {NOTES: BROKEN, TESTS: OTHER_TEST})
    repo.fix = repo.commit(
        "Fix deleting another user's note", {NOTES: FIXED, TESTS: OTHER_TEST + TEST}
    )
    return repo


def rewritten(repo, files):
    repo.write(files)
    outcome = repo.run("review", "--worktree", "--format", "json")
    assert (outcome.code, outcome.json["passed"]) == (0, True), outcome.err
    return outcome.json["rewritten_fixes"]


def verdicts(repo, files):
    return {fix["verdict"] for fix in rewritten(repo, files)}


def test_it_opens_with_the_lines_that_an_undone_fix_loses_and_with_its_test(notes):
    notes.write({NOTES: BROKEN})
    day = notes.git("log", "-1", "--format=%cs")
    assert notes.run("review", "--worktree").out.splitlines()[:6] == [
        "This change undoes a fix.",
        f"  {notes.fix[:10]}  {day}  Fix deleting another user's note",
        "  delete_note, src/notes.py:3, no longer has:",
        "      if note.owner != user.id:",
        "          raise PermissionError(note.id)",
        "  Run its test: tests/test_notes.py:5  test_a_stranger_cannot_delete",
    ]
    [fix] = rewritten(notes, {})
    assert fix["tests"] == [{"path": TESTS, "name": "test_a_stranger_cannot_delete", "line": 5}]


CHANGES = {
    "deleted": ("undone", {NOTES: BROKEN}),
    "commented out": ("undone", {NOTES: FIXED.replace(CHECK, re.sub("(?m)^ ", "# ", CHECK))}),
    "deleted, and the next line edited": (
        "undone",
        {NOTES: BROKEN.replace("remove(note)", "remove(note, force=True)")},
    ),
    "deleted, and a variable renamed": ("undone", {NOTES: re.sub(r"\bnote\b", "found", BROKEN)}),
    "a variable renamed": ("kept", {NOTES: re.sub(r"\bnote\b", "found", FIXED)}),
    "in a helper": ("kept", {NOTES: f"{CALLING}\n\n{HELPER}"}),
    "in a helper of another file, renamed": (
        "kept",
        {NOTES: CALLING, "src/rights.py": re.sub(r"\bnote\b", "item", HELPER)},
    ),
    "replaced by a call": ("reworked", {NOTES: FIXED.replace(CHECK, "    user.require(note)\n")}),
    "its condition turned round": ("reworked", {NOTES: FIXED.replace("!=", "==")}),
    "its condition narrowed": ("reworked", {NOTES: FIXED.replace(".id:", ".id and STRICT:")}),
    "its function deleted": ("gone", {NOTES: FIXED[FIXED.index("def count") :]}),
    "its file deleted": ("gone", {NOTES: None}),
}


def test_each_kind_of_change_gets_its_verdict(notes):
    for kind, (verdict, files) in CHANGES.items():
        assert verdicts(notes, {"src/rights.py": "", **files}) == {verdict}, kind


def test_a_reworked_fix_gets_one_line_and_a_kept_one_only_a_count(notes):
    notes.write(CHANGES["replaced by a call"][1])
    _, line = notes.run("review", "--worktree").out.splitlines()
    assert line.startswith(f"It reworks a fix in delete_note: {notes.fix[:10]}  Fix deleting")
    notes.write(CHANGES["in a helper"][1])
    assert notes.run("review", "--worktree").out.splitlines()[1:] == ["It keeps 1 earlier fix."]


@pytest.mark.parametrize(
    ("path", "head", "tail"),
    [
        ("a.c", "int last(int *a, int n) {\n", "}\n"),
        ("A.java", "class A {\nint last(int[] a, int n) {\n", "}\n}\n"),
        ("a.ts", "function last(a: number[], n: number) {\n", "}\n"),
    ],
)
def test_the_old_code_is_back_where_a_fix_changed_or_only_deleted(repo, path, head, tail):
    def source(bound, release):
        return (
            f"{head}  int(a);\n{release}  if (n {bound} 0)\n    return a[n];\n  return 0;\n{tail}"
        )

    repo.commit("Start", {path: source(">=", "  release(a);\n")})
    freed = repo.commit("Fix a use after free", {path: source(">=", "")})
    bound = repo.commit("Fix a crash at the bound", {path: source(">", "")})
    [fix] = rewritten(repo, {path: source(">=", "")})
    assert (fix["commit"], fix["lost"], fix["restored"]) == (bound, ["if (n > 0)"], ["if (n >= 0)"])
    [fix] = rewritten(repo, {path: source(">", "  release(a);\n")})
    assert (fix["commit"], fix["verdict"], fix["restored"]) == (freed, "undone", ["release(a);"])
    assert rewritten(repo, {path: source(">", "  trace(n);\n")}) == []


def test_to_lose_one_of_a_fixs_checks_undoes_it_in_part(repo):
    guards = {
        name: f"    if {name}.{flag}:\n        raise {error}({name})\n"
        for name, flag, error in [
            ("a", "locked", "Busy"),
            ("b", "gone", "Lost"),
            ("c", "old", "Stale"),
        ]
    }

    def source(names):
        return "".join(
            f"def use_{n}({n}):\n{guards[n] * (n in names)}    return {n}.run()\n" for n in guards
        )

    repo.commit("Start", {NOTES: source("")})
    repo.commit("Fix three crashes", {NOTES: source("abc")})
    assert verdicts(repo, {NOTES: source("ab")}) == {"partly-undone"}
    assert "undoes part of a fix" in repo.run("review", "--worktree").out
    assert "It came with no test." in repo.run("review", "--worktree").out


def test_a_check_that_goes_with_its_subject_is_not_undone(repo):
    def source(option, check):
        use = "    if legacy:\n        warn(job)\n" * option
        head = f"def start(job{', legacy' * option}):\n{use}    job.prepare()\n    job.load()\n"
        return (
            head
            + "    if legacy and job.fast:\n        raise Clash()\n" * check
            + "    job.run()\n"
        )

    repo.commit("Start", {NOTES: source(True, False)})
    repo.commit("Fix a crash with both options", {NOTES: source(True, True)})
    assert verdicts(repo, {NOTES: source(False, False)}) == {"gone"}


def test_a_revert_is_called_a_revert_and_another_message_hushes_nothing(notes):
    notes.git("revert", "--no-commit", "HEAD")
    assert notes.run("review", "--staged").out.startswith("This change reverts a fix.\n")
    notes.git("commit", "--quiet", "--no-edit")
    notes.commit("Add", {"src/b.py": "def b():\n    return 1\n"})
    for change in ("HEAD~", "HEAD~2..HEAD"):
        assert notes.run("review", change).out.startswith("This change reverts a fix.\n")
    notes.git("reset", "--quiet", "--hard", notes.fix)
    notes.commit("Fix a crash for guests", {NOTES: BROKEN})
    assert notes.run("review", "HEAD").out.startswith("This change undoes a fix.\n")


@pytest.mark.parametrize(
    ("how", "text"), [("deletes", OTHER_TEST), ("skips", f"{OTHER_TEST}@pytest.mark.skip\n{TEST}")]
)
def test_it_says_when_the_fixs_test_goes_too(notes, how, text):
    notes.write({NOTES: BROKEN, TESTS: text})
    said = notes.run("review", "--worktree").out
    assert f"It also {how} its test: tests/test_notes.py:5  test_a_stranger" in said
    assert "Run its test" not in said


def test_the_warning_is_on_a_line_that_the_pull_request_shows(notes):
    # The next line of code is too far below the deletion for a diff to show it.
    remark = "    # A remark.\n" * 9
    notes.commit("Explain", {NOTES: FIXED.replace(CHECK, CHECK + remark)})
    notes.commit("Tidy", {NOTES: None, "src/moved.py": FIXED.replace(CHECK, remark)})
    [line] = notes.run("review", "HEAD", "--format", "github").out.splitlines()
    assert line.startswith("::warning file=src/moved.py,line=3,title=Earlier fix undone::This")
    [entry] = json.loads(notes.run("review", "HEAD", "--format", "gitlab").out)
    assert entry["location"] == {"path": "src/moved.py", "lines": {"begin": 3}}
    assert "note.owner" in entry["description"] and "test_a_stranger" in entry["description"]
    assert "::" not in notes.run("review", "HEAD~", "--format", "github").out


def test_the_warning_is_at_the_gap_also_where_every_line_around_it_changes(notes):
    [fix] = rewritten(notes, {NOTES: BROKEN.replace("store", "shelf")})
    assert fix["now"] == {"path": NOTES, "line": 3}


def test_a_merged_fix_has_the_id_and_the_date_that_explain_gives(repo):
    repo.commit("Start", {NOTES: BROKEN})
    repo.git("checkout", "--quiet", "-b", "side")
    repo.commit("Look at the owner", {NOTES: FIXED})
    repo.git("checkout", "--quiet", "main")
    repo.git("merge", "--no-ff", "side", "--message", "Fix deleting another user's note (#7)")
    [told] = repo.run("explain", NOTES, "--brief", "--format", "json").json["standing_fixes"]
    [fix] = rewritten(repo, {NOTES: BROKEN})
    assert fix["commit"] == repo.git("rev-parse", "HEAD")
    assert all(fix[key] == told[key] for key in ("commit", "date", "subject"))


SECRETS = {
    "a.py": (
        "def f(key):\n{}    return use(key)\n",
        "    if key in ('s3cret', f'{key} s3cret {key:s3cret}', rb\"s3cret)\"):  # s3cret\n"
        '        raise E("""s3cret\n s3cret\n""")\n',
    ),
    "a.js": (
        "function f(key) {{\n{}  return use(key);\n}}\n",
        "  if (/s3cret/.test(key) || key == `s3cret ${key} s3cret`) /* s3cret */ throw 's3cret';\n",
    ),
    "a.rb": (
        "def f(key)\n{}  use(key)\nend\n",
        "  raise <<~E if %w[s3cret].include?(key) || key == %q(s3cret)\n    s3cret\n  E\n",
    ),
    "a.php": (
        "<?php\nfunction f($key) {{\n{}  return g($key);\n}}\n",
        "  if ($key == \"s3cret $key\") throw new E(<<<'T'\ns3cret\nT);\n",
    ),
    "a.sh": ("f() {{\n{}  use\n}}\n", "  if check 's3cret' K=\"$k s3cret\"; then exit 1; fi\n"),
    "a.go": ("package a\nfunc f(k T) {{\n{}\tuse(k)\n}}\n", "\tif k == `s3cret` { panic('s') }\n"),
    "a.rs": (
        "fn f(k: T) {{\n{}    g(k);\n}}\n",
        '    if k == r##"s3cret"## { panic!("s3cret"); }\n',
    ),
    "a.cs": (
        "class A {{\nvoid F() {{\n{}G();\n}}\n}}\n",
        'if (k == $@"s3cret {k}") H("s3cret"u8);\n',
    ),
    "a.cc": (
        "void f() {{\n{}g();\n}}\n",
        'if (k == R"x(s3cret)x") h(u8"s3cret");\n#define K "s3cret"\n',
    ),
    "a.kt": (
        "fun f() {{\n{}    g()\n}}\n",
        '    if (k == "s3cret $k ${k.x} s3cret") h("""s3cret""")\n',
    ),
}


def test_no_string_of_a_lost_line_is_shown_or_cached(repo):
    without = {path: frame.format("") for path, (frame, _) in SECRETS.items()}
    repo.commit("Start", without)
    for path, (frame, check) in SECRETS.items():
        repo.commit(f"Fix a crash in {path}", {path: frame.format(check)})
    found = rewritten(repo, without)
    shown = {fix["path"]: fix["lost"] for fix in found if fix["lost"]}
    assert set(shown) == set(SECRETS)
    assert "s3cret" not in json.dumps(found), shown
    assert shown["a.py"][0].strip() == 'if key in ("...", "...", "..."):'
    stored = [p for p in Path(os.environ["DEFECTSCAN_CACHE_DIR"]).rglob("*") if p.is_file()]
    assert stored and not any(b"s3cret" in path.read_bytes() for path in stored)


def test_no_code_is_shown_of_a_language_whose_strings_are_not_all_known(repo):
    broken = "sub f {\n  g();\n}\n"
    repo.commit("Start", {"a.pl": broken})
    repo.commit("Fix a crash", {"a.pl": broken.replace("  g", "  die if $k eq q/s3cret/;\n  g")})
    brief = repo.run("explain", "a.pl:f", "--brief").out
    assert "Line 2." in brief and "s3cret" not in brief
    assert "s3cret" not in json.dumps(rewritten(repo, {"a.pl": broken}))
    assert (
        "f, a.pl:2, has lost 1 line that the fix wrote.\n" in repo.run("review", "--worktree").out
    )


@pytest.mark.parametrize("form", ["table", "markdown", "github", "gitlab"])
def test_lost_lines_are_cut_to_a_few_and_stay_text(repo, form):
    def source(lines):
        return f"void f(int x) {{\n  start(x);\n{lines}  finish(x);\n}}\n"

    lines = "::error::check(x);\n" + "".join(f"  step{n}(x);\n" for n in range(20))
    repo.commit("Start", {"a.cc": source("")})
    repo.commit("Fix a crash ``` ##[error] @all\x1b[2J", {"a.cc": source(lines)})
    repo.commit("Tidy", {"a.cc": source("")})
    text = repo.run("review", "HEAD", "--format", form).out
    assert ("step2" in text, "step3" in text, "and 17 more lines" in text) == (True, False, True)
    assert len(commands(text)) == (form == "github") and not re.search("##\\[|\x1b", text)


@pytest.mark.parametrize("option", ["--depth=2", "--filter=blob:none"])
def test_a_clone_that_lacks_the_fix_says_so(notes, clone, option):
    notes.git("config", "uploadpack.allowFilter", "true")
    for number in range(2):
        notes.commit("Add", {NOTES: f"{FIXED}\n\nSIZE = {number}\n"})
    copy = clone(notes, option)
    copy.write({NOTES: f"{BROKEN}\n\nSIZE = 1\n"})
    assert "Older fixes could not be seen" in copy.run("review", "--worktree").err
    assert "could not be seen" in copy.run("review", "--worktree", "--format", "markdown").out


@pytest.mark.parametrize(
    ("lacking", "said"), [("blob:none", "could not be seen"), ("tree:0", "without --filter")]
)
def test_a_clone_that_lacks_the_changes_base_says_so(notes, clone, lacking, said):
    notes.git("config", "uploadpack.allowFilter", "true")
    notes.commit("Tidy", {NOTES: BROKEN})
    assert said in clone(notes, f"--filter={lacking}").run("review", "HEAD").err


def test_a_fix_is_known_beyond_the_years_that_the_ranking_follows(repo):
    repo.commit("Start", {NOTES: BROKEN, ".defectscan/config.toml": "function-years = 1\n"})
    repo.commit("Fix deleting another user's note", {NOTES: FIXED})
    repo.commit("Add", {"src/b.py": "def b():\n    return 1\n"}, day=5 * 365)
    assert verdicts(repo, {NOTES: BROKEN}) == {"undone"}


def judged(before_fix, fixed, changed):
    """The rule's verdict on a change to a file that is as its fix left it."""
    versions = (before_fix, fixed, changed)
    old, base, new = (essential(read_tokens(v.encode(), language_of("a.py"))) for v in versions)
    fix, change = TokenDiff(old, base), TokenDiff(base, new)
    lines = {base[at].line for hunk in fix.hunks for at in hunk.new}
    file = TouchedFile(change, ChangedCode([NOTES], lambda _: change))
    return verdict_of(file.parts(fix, lines, [NOTES]))


@pytest.mark.parametrize("seed", range(20))
def test_any_fix_is_undone_by_its_reversal_and_never_by_a_rename_or_a_move(seed):
    chance = random.Random(seed)

    def statement(number):
        one, other = chance.sample(["order", "total", "limit"], 2)
        return chance.choice(
            [
                f"    {one} = step{number}({other}, {number})\n",
                f"    if {one}.flag{number} > {other}:\n        return {one}\n",
                f"    {one}.call{number}('text {number}')\n",
            ]
        )

    head, lines = "def f(order, total, limit):\n", [statement(number) for number in range(8)]
    other = "def g(item):\n" + "".join(f"    item.use{n}()\n" for n in range(30))
    at, replaced = chance.randrange(8), chance.randrange(2)
    broken = head + "".join(lines)
    fixed = head + "".join([*lines[:at], statement(99), *lines[at + replaced :]])
    renamed = re.sub(r"\b(order|total|limit)\b", r"new_\1", fixed)
    assert judged(broken + other, fixed + other, broken + other) == "undone"
    assert judged(broken + other, fixed + other, renamed + other) == "kept"
    assert judged(broken + other, fixed + other, other + fixed) == "kept"
