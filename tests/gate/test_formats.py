import json
import os
import re
from urllib.parse import unquote, unquote_to_bytes

import jsonschema
import pytest
from markdown_it import MarkdownIt

from defectscan.report.formats.alerts import Alert, AlertRule
from defectscan.report.formats.sarif import render_sarif
from defectscan.report.formats.text import printable
from tests.gate.samples import PYTHON, check

function = PYTHON.function
FORMATS = ("table", "json", "markdown", "sarif", "gitlab", "github")
REASON = "100%0A [bold]<img src=x> @all | `a` {0} [x](1) \x1b[2J ::error::no"
# Each name, and how it is shown where it cannot be given as it is.
ODD_NAMES = {
    "two words.py": "two words.py",
    'it\'s "so".py': 'it\'s "so".py',
    "line\n::error::x.py": "line\\n::error::x.py",
    "esc\x1b[31m\t.py": "esc\\x1b[31m\\t.py",
    "back\\n|`<b>*.py": "back\\n|`<b>*.py",
    "-rf.py": "-rf.py",
    "=1+1,a:b%0A#?.py": "=1+1,a:b%0A#?.py",
    ":(glob)é.py": ":(glob)é.py",
    os.fsdecode(b"caf\xe9.py"): "caf\\xe9.py",
}


@pytest.fixture
def change(repo):
    """One failing function, one accepted, and one file that is not measured."""
    repo.commit("Start", {"src/a.py": function("settle", 30)})
    accepted = function("table", 40, 100, above=f"# defectscan: accept {REASON}\n")
    check(repo, {"src/a.py": function("settle", 45), "src/b.py": accepted, "run.zsh": "true\n"})
    return repo


@pytest.fixture
def odd_names(repo):
    repo.commit("Start", {name: function("f", 30, n * 99) for n, name in enumerate(ODD_NAMES)})
    check(repo, {name: function("f", 45, n * 99) for n, name in enumerate(ODD_NAMES)})
    return repo


def shown(repo, form, *options):
    outcome = repo.run("check", "--format", form, *options)
    assert outcome.code == (0 if "--warn-only" in options else 1), outcome.err
    assert not re.search("[\x00-\x09\x0b-\x1f]", outcome.out)
    return json.loads(outcome.out) if form in ("json", "sarif", "gitlab") else outcome.out


def commands(text):
    """As GitHub's runner reads them."""
    return [
        (
            kind,
            {k: unquote(v) for k, v in (p.split("=", 1) for p in keys.split(","))},
            unquote(body),
        )
        for kind, keys, body in re.findall(r"(?m)^\s*::(\w+) ?(.*?)::(.*)$", text)
    ]


def code_spans(markdown):
    blocks = MarkdownIt("commonmark").enable("table").parse(markdown)
    inline = [child for block in blocks for child in block.children or ()]
    assert not [t for t in blocks + inline if t.type.startswith(("html", "link", "image"))]
    return [token.content for token in inline if token.type == "code_inline"]


def test_the_table_says_what_grew_and_how_to_pass(change):
    table = shown(change, "table")
    assert "FAIL  src/a.py:92  settle\n  - branches grew from 30 to 45" in table
    assert "To pass, give lines 92-136, or a step in there, a function of its own" in table
    assert not re.search(r"percentile|\d% ", table)
    assert "defectscan: accept <reason>" in table
    assert f"Accepted: {REASON}".replace("\x1b", "\\x1b") in table
    assert "Not measured: run.zsh (Zsh is not supported)" in table


def test_markdown_keeps_a_reason_as_text(change):
    markdown = shown(change, "markdown")
    assert "| `settle` | `src/a.py:92` | 30 → 45 |" in markdown
    assert {REASON.replace("\x1b", "\\x1b"), "run.zsh"} <= set(code_spans(markdown))


def test_markdown_fits_a_comment_and_counts_what_it_drops(repo):
    check(
        repo,
        {f"{'x' * 200}/{'y' * 200}.py": "".join(function(f"f{n}", 30, n * 30) for n in range(40))},
    )
    markdown = shown(repo, "markdown")
    left = int(re.search(r"(\d+) more rows", markdown)[1])
    assert (markdown.count("(new)") + left, len(markdown) < 65_536) == (40, True)
    assert "GitHub annotates 10 of these 40 errors" in shown(repo, "github")


def test_annotations_have_a_level_for_each_kind(change):
    found = {kind: (keys, body) for kind, keys, body in commands(shown(change, "github"))}
    assert len(commands(shown(change, "github"))) == 3
    assert (found["error"][0]["file"], found["error"][0]["line"]) == ("src/a.py", "92")
    assert found["notice"][1].endswith(REASON.replace("\x1b", "\\x1b"))
    assert found["warning"][0]["file"] == "run.zsh"
    assert "error" not in [c[0] for c in commands(shown(change, "github", "--warn-only"))]


def test_sarif_has_what_code_scanning_needs(change):
    [run] = shown(change, "sarif")["runs"]
    results = {result["level"]: result for result in run["results"]}
    for result in results.values():
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert rule["id"] == result["ruleId"]
        assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    assert results["error"]["locations"][0]["physicalLocation"]["region"] == {"startLine": 92}
    # It would open an alert for a suppressed result, and warn of a line hash that is not its own.
    assert list(results) == ["error"]
    assert "primaryLocationLineHash" not in results["error"]["partialFingerprints"]
    [invocation] = run["invocations"]
    skipped, accepted, _ = (n["message"]["text"] for n in invocation["toolExecutionNotifications"])
    assert invocation["executionSuccessful"]
    assert "Zsh" in skipped
    assert "{{0}} \\[x\\](1)" in accepted


@pytest.mark.parametrize("fixture", ["change", "odd_names", "repo"])
def test_sarif_is_valid(request, shared, fixture):
    schema = json.loads((shared / "data/sarif/sarif-schema-2.1.0.json").read_bytes())
    document = request.getfixturevalue(fixture).run("check", "--format", "sarif").json
    jsonschema.Draft4Validator(schema).validate(document)


@pytest.mark.parametrize("options", [(), ("--functions",)])
def test_a_scans_sarif_is_valid_and_its_gitlab_report_agrees(odd_names, shared, options):
    schema = json.loads((shared / "data/sarif/sarif-schema-2.1.0.json").read_bytes())
    document = odd_names.run("scan", "--format", "sarif", *options).json
    jsonschema.Draft4Validator(schema).validate(document)
    prints = [r["partialFingerprints"]["defectscan/v1"] for r in document["runs"][0]["results"]]
    assert len(set(prints)) >= len(ODD_NAMES)
    entries = odd_names.run("scan", "--format", "gitlab", *options).json
    assert [entry["fingerprint"] for entry in entries] == prints


def test_sarif_stops_at_what_code_scanning_takes():
    alert = Alert(AlertRule("a", "A", "A.", "B."), "note", "a.py", 1, "Text")
    [run] = json.loads(render_sarif([alert] * 25_001))["runs"]
    assert len({r["partialFingerprints"]["defectscan/v1"] for r in run["results"]}) == 25_000
    assert "25001" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_gitlabs_report_has_its_fields(change):
    entries = {entry["location"]["path"]: entry for entry in shown(change, "gitlab")}
    severities = {path: entry["severity"] for path, entry in entries.items()}
    assert severities == {"src/a.py": "major", "src/b.py": "info", "run.zsh": "info"}
    assert entries["src/a.py"]["location"]["lines"] == {"begin": 92}
    assert all(e["description"] and e["check_name"] and e["fingerprint"] for e in entries.values())


def test_fingerprints_survive_lines_moving(change):
    def fingerprints():
        results = shown(change, "sarif")["runs"][0]["results"]
        entries = shown(change, "gitlab")
        return [r["partialFingerprints"] for r in results], [e["fingerprint"] for e in entries]

    before = fingerprints()
    check(change, {"src/a.py": "import os\n\n\n" + function("settle", 45, first="    # More\n")})
    assert fingerprints() == before


def test_a_finding_points_at_an_added_line_where_every_line_is_a_repeat(repo):
    repo.commit("Start", {"a.py": function("f", 30)})
    text = function("f", 30, first=PYTHON.branches(20))
    line = check(repo, {"a.py": text})["findings"][0]["line"]
    first = int(re.search(r"\+(\d+),60 @@", repo.git("diff", "--cached", "--unified=0"))[1])
    assert first <= line < first + 60


@pytest.mark.parametrize("form", FORMATS)
def test_output_goes_to_a_file_with_the_same_exit_code(change, tmp_path, form):
    outcome = change.run("check", "--format", form, "--output", tmp_path / "report")
    assert (outcome.code, outcome.out, outcome.err[:6]) == (1, "", "Failed")
    assert "settle" in (tmp_path / "report").read_text()


def test_odd_names_come_back_exactly_where_the_format_allows(odd_names):
    assert {f["path"] for f in shown(odd_names, "json")["findings"]} == set(ODD_NAMES)
    places = [r["locations"][0] for r in shown(odd_names, "sarif")["runs"][0]["results"]]
    uris = [place["physicalLocation"]["artifactLocation"]["uri"] for place in places]
    assert all(re.fullmatch(r"[\w.%/~-]+", uri, re.ASCII) for uri in uris)
    assert set(map(unquote_to_bytes, uris)) == set(map(os.fsencode, ODD_NAMES))
    paths = {entry["location"]["path"] for entry in shown(odd_names, "gitlab")}
    assert paths == {name.replace("\udce9", "\\xe9") for name in ODD_NAMES}


def test_odd_names_stay_text_elsewhere(odd_names):
    spelled = set(ODD_NAMES.values())
    table = shown(odd_names, "table")
    assert set(re.findall(r"(?m)^FAIL  (.*):92  f$", table)) == spelled
    assert not commands(table)
    assert {f"{name}:92" for name in spelled} <= set(code_spans(shown(odd_names, "markdown")))
    files = [keys["file"] for _, keys, _ in commands(shown(odd_names, "github"))]
    assert sorted(name.replace("\n", "\\n") for name in files) == sorted(spelled)


@pytest.mark.parametrize("form", FORMATS)
def test_no_name_or_reason_starts_a_command_in_a_log(repo, form):
    name = "##[error]a ##vso[task.complete].py"
    accepted = function("g", 30, 99, above="# defectscan: accept ##[group]x\n")
    check(repo, {name: function("f", 30) + accepted, f"vendor/{name}": "", f"{name}.zsh": ""})
    outcome = repo.run("check", "--format", form)
    assert outcome.code == 1
    assert not re.search(r"##(vso)?\[", outcome.out + outcome.err)
    if form == "json":
        assert outcome.json["findings"][0]["path"] == name


def test_text_that_starts_a_line_is_no_command_either():
    assert not commands(printable("::error::a\n  ::add-mask x=y::b", keep="\n"))
    assert printable("::Shop::Cart") == "::Shop::Cart"


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_names_what_was_left_out_and_counts_the_tests(repo, form):
    generated = {f"gen{n}.go": "// Code generated by a tool. DO NOT EDIT.\n" for n in range(12)}
    others = {"third_party/z.py": "", "show.html.erb": "<%= 1 %>", "deploy": "#!/bin/zsh\n"}
    check(repo, {"a.py": "", "test_a.py": "", "test_b.py": "", **generated, **others})
    text = repo.run("check", "--format", form).out
    assert all(name in text for name in [*generated, *others])
    assert ("2 test files" if form != "json" else "test_b.py") in text


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    ("staged", "options", "why"),
    [
        ({}, [], "nothing is staged"),
        ({}, ["--base", "HEAD"], "Give --worktree to judge the 1 changed source file on disk"),
        ({"README.md": "Words"}, ["--staged"], "no source file differs"),
        ({"a.py": None}, ["--staged"], "only deleted"),
        ({"test_a.py": ""}, ["--staged"], "only tests"),
        ({"vendor/a.js": ""}, ["--staged"], "was left out"),
    ],
)
def test_every_format_says_that_nothing_was_judged_and_why(repo, form, staged, options, why):
    repo.commit("Start", {"a.py": function("f", 2)})
    repo.write(staged)
    repo.git("add", "--all")
    repo.write({"b.py": function("g", 80)})
    outcome = repo.run("check", "--format", form, *options)
    assert (outcome.code, why in outcome.out, "Passed" in outcome.out) == (0, True, False)
    assert form == "json" or "Nothing was judged" in outcome.out
    if form == "sarif":
        assert outcome.json["runs"][0]["invocations"][0]["executionSuccessful"] is bool(staged)
