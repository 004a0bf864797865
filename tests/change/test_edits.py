"""Only a lexer says that nothing changed: in `review`, in `--since`, and for a fix."""

import random
import re
from pathlib import Path

import pytest

from defectscan.analysis import Analysis
from defectscan.change.tokens import read_tokens
from defectscan.gate.opening import open_change
from defectscan.gate.range import Request
from defectscan.metrics.languages import language_of
from defectscan.metrics.measure import measure_in_detail
from defectscan.records import TOP_LEVEL
from tests.gate.samples import PYTHON, C

# Each fully read language has samples here, so a new language is tested once it has its own.
SAMPLES = sorted((Path(__file__).parents[1] / "metrics" / "cases" / "kinds").iterdir())
BY_LANGUAGE = {language_of(sample.name).name: [] for sample in SAMPLES}
for sample in SAMPLES:
    BY_LANGUAGE[language_of(sample.name).name].append(sample)
ROUNDS = 4
OPERATORS = {"==": "!=", "!=": "==", "&&": "||", "||": "&&", "+": "-", "+=": "-=", "true": "false"}


def places(text, language):
    """What the reader finds, which a change of one token or of layout must leave as it is."""
    found = measure_in_detail(text.encode(), language).measurement
    return found.doubt, [(f.name, f.counts.tokens) for f in found.functions]


def with_one_token_changed(text, language, chance):
    """The text, and the token's function and line. Kinds of token are drawn evenly."""
    lines = text.split("\n")
    functions = measure_in_detail(text.encode(), language).measurement.functions
    tokens = [t for t in read_tokens(text.encode(), language) if t.function is not None]
    while True:
        kind = chance.choice(["name", "string", "other"])
        token = chance.choice([t for t in tokens if t.kind == kind] or tokens)
        old = token.text.strip('"')
        if token.kind == "other":
            new = f"{old}7" if old.isdigit() else OPERATORS.get(old)
        else:
            new = re.sub(r"\w+", r"\g<0>q", old, count=1) if re.search(r"\w", old) else None
        line = lines[token.line - 1]
        function = functions[token.function]
        if new and line.count(old) == 1 and not function.is_test:
            edited = [*lines[: token.line - 1], line.replace(old, new), *lines[token.line :]]
            if places("\n".join(edited), language) == places(text, language):
                return "\n".join(edited), function, token.line


def with_other_layout(text, language, chance):
    """Comments and blank lines come in, and the samples' own comments are reworded."""
    remark = "#" if "# expect" in text else "//"
    tokens = read_tokens(text.encode(), language)
    in_strings = {
        token.line + step for token in tokens if token.kind == "string" for step in (0, 1)
    }
    starts = sorted({token.line for token in tokens} - in_strings - {1})
    quoted = {token.line for token in tokens if "expect" in token.text}
    lines = [
        line if number in quoted else line.replace(f"{remark} expect", f"{remark} reworded")
        for number, line in enumerate(text.split("\n"), 1)
    ]
    for number in sorted(chance.sample(starts, min(10, len(starts))), reverse=True):
        line = lines[number - 1]
        spaced = line.replace(", ", ",   ")
        edited = [*lines[: number - 1], f"{remark} if x: 'y'", "", spaced, *lines[number:]]
        is_continued = lines[number - 2].endswith("\\")
        if not is_continued and places("\n".join(edited), language) == places(text, language):
            lines = edited
    return "\n".join(lines)


def copies(language, change):
    """By path, a sample and what `change` makes of it, for several seeds."""
    return {
        f"src/v{seed}/{sample.name}": (text, change(text, language_of(sample.name), chance))
        for sample in BY_LANGUAGE[language]
        for text, chance in [(sample.read_text(), random.Random(sample.name))]
        for seed in range(ROUNDS)
    }


def answers(repo, before, after):
    """The functions that review names, those that --since keeps, and those that the fix hit."""
    start = repo.commit("Start", before)
    # A commit that edits many files is no fix.
    for first in range(0, len(after), 6):
        repo.commit("Fix a crash", dict(list(after.items())[first : first + 6]))

    def named(*arguments, keep=lambda function: True):
        files = repo.run("scan", "--format", "json", *arguments).json["files"]
        return {(file["path"], f["name"]) for file in files for f in file["functions"] if keep(f)}

    briefing = repo.run("review", f"{start}..", "--format", "json").json
    reviewed = {(function["path"], function["name"]) for function in briefing["functions"]}
    return briefing, reviewed, named("--since", start), named(keep=lambda f: f["fixes"])


@pytest.mark.parametrize("language", BY_LANGUAGE)
def test_any_one_token_is_an_edit_and_comments_and_layout_are_none(repo, language):
    edited = copies(language, with_one_token_changed)
    laid_out = {f"same/{path}": pair for path, pair in copies(language, with_other_layout).items()}
    assert all(old != new for old, new in laid_out.values())
    before = {path: old for path, (old, _) in (edited | laid_out).items()}
    after = {path: new for path, (_, (new, *_)) in edited.items()}
    after |= {path: new for path, (_, new) in laid_out.items()}
    _, reviewed, since, fixed = answers(repo, before, after)
    expected = {(path, function.name) for path, (_, (_, function, _)) in edited.items()}
    assert reviewed == expected
    assert since == expected
    # History goes by lines. Those above a function's name are its file's, and a function of one
    # line within another is part of that one.
    for path, (_, (_, function, line)) in edited.items():
        own = {name for each, name in fixed if each == path}
        if line >= function.start_line:
            is_one_line = function.start_line == function.end_line
            assert own == {function.name} or (is_one_line and len(own) == 1), path
    assert {path for path, _ in fixed} <= edited.keys()


QUERY = 'def find(db):\n    return db.run("""\n        select a\n        # from b\n    """)\n'
LOOP = "def add(rows):\n    for row in rows:\n        put(row)\n        done()\n    return rows\n"
SIZE = "int size(void) {\n  int a = 1;\n  a = 2;\n  return a;\n}\n"


@pytest.mark.parametrize(
    ("path", "before", "after", "line", "lines"),
    [
        ("a.py", QUERY, QUERY.replace("from b", "from c"), 4, 2),
        ("a.py", LOOP, LOOP.replace("    done", "done"), 4, 2),
        ("a.py", LOOP, "@cache\n" + LOOP, 1, 1),
        ("a.py", LOOP, LOOP.replace("\n    ", "\n      ").replace("\n", "\n  if rows:\n", 1), 2, 1),
        ("a.c", SIZE, SIZE.replace("  a = 2;\n", "/*\n  a = 2;\n*/\n"), 1, 1),
        ("a.c", SIZE, SIZE.replace("  a = 2;\n", "#ifdef B\n  a = 2;\n#endif\n"), 3, 2),
    ],
    ids=["in a string", "indent", "decorator", "wrapped", "commented out", "directive"],
)
def test_an_edit_that_its_lines_alone_do_not_show(repo, path, before, after, line, lines):
    briefing, reviewed, since, _ = answers(repo, {path: before}, {path: after})
    [function] = briefing["functions"]
    assert (function["line"], function["lines_changed"]) == (line, lines)
    assert since == reviewed


def test_a_formatters_work_is_no_edit(repo):
    after = LOOP.replace("put(row)", "put(\n            row,\n        )").replace("    ", "  ")
    briefing, *named = answers(repo, {"a.py": LOOP + "f('a')\n"}, {"a.py": after + 'f("a")\n'})
    assert (briefing["lines_changed"], *named[:2]) == (0, set(), set())


def test_a_class_that_moves_to_another_file_is_no_edit(repo):
    cart = "class Cart:\n    limit = 3\n\n    def total(self):\n        return 1\n"
    before, after = {"a.py": cart + LOOP + QUERY}, {"a.py": LOOP + QUERY, "b.py": cart}
    briefing, *named = answers(repo, before, after)
    assert (briefing["lines_changed"], *named[:2]) == (0, set(), set())


@pytest.mark.parametrize("code", [PYTHON, C], ids=["python", "c"])
def test_lines_that_go_into_a_new_helper_are_no_edits(repo, code):
    call = code.step.format(n=1)
    after = code.function("settle", 2, first=call, start=4) + code.function("adjust", 4)
    briefing, *_ = answers(repo, {code.path: code.function("settle", 6)}, {code.path: after})
    # The call, and the helper's head and its return.
    lines = {function["name"]: function["lines_changed"] for function in briefing["functions"]}
    assert lines == {"settle": 1, "adjust": 2}


def test_a_function_that_is_moved_renamed_and_edited_is_not_new(repo):
    settle, other = PYTHON.function("settle", 4), PYTHON.function("other", 9, 50)
    after = {"a.py": other, "b.py": settle.replace("settle", "close").replace("== 3", "== 4")}
    briefing, *_ = answers(repo, {"a.py": other + settle}, after)
    [close] = briefing["functions"]
    assert (close["name"], close["new"], close["lines_changed"]) == ("close", False, 4)


def test_only_statements_that_run_are_the_top_level(repo):
    before = "import a\nLIMIT = 1\nrun(1)\n"
    assert answers(repo, {"a.py": before}, {"a.py": before.replace("(1)", "(2)")})[1] == {
        ("a.py", TOP_LEVEL)
    }
    briefing, *_ = answers(repo, {"a.py": before}, {"a.py": before.replace("= 1", "= 2")})
    assert (briefing["functions"], briefing["lines_changed"]) == ([], 2)


@pytest.mark.parametrize("form", ["table", "markdown"])
def test_where_a_clone_lacks_the_old_version_review_says_so(repo, clone, form):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.commit("Start", {"a.py": LOOP})
    repo.commit("Edit", {"a.py": LOOP.replace("put", "get")})
    outcome = clone(repo, "--filter=blob:none").run("review", "HEAD", "--format", form)
    assert (outcome.code, "No code changed" in outcome.out) == (0, False)
    assert "not in this clone" in outcome.out + outcome.err


def test_a_change_is_its_edits_without_its_moves(repo):
    repo.commit("Start", {"all.py": QUERY * 3 + LOOP})
    repo.write({"all.py": QUERY * 3, "mail.py": LOOP.replace("put", "get")})
    with (
        Analysis(repo.path).asking() as workspace,
        open_change(workspace, Request(worktree=True)) as change,
    ):
        [found], removed, lines, *_ = change.edits
    assert (found.path, found.function.name, found.wrote) == ("mail.py", "add", (3,))
    assert (found.was[0], removed, lines) == ("all.py", {"all.py": {18}}, 2)
