"""A program that follows the manual of a released version still works."""

import re
import shlex
import tomllib
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from tests.samples import function
from tests.test_docs import examples, run_block

MANUAL = Path(__file__).parent / "manual"
PAGES = sorted(filter(examples, MANUAL.glob("*/*.md")))
PROMISES = tomllib.loads((MANUAL / "0.2.0/promises.toml").read_text())
COVERAGE = """<coverage><packages><package><classes><class filename="src/cart.py"><lines>
<line number="1" hits="1"/><line number="2" hits="1"/><line number="3" hits="0"/>
</lines></class></classes></package></packages></coverage>"""


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_a_pages_examples_run_in_their_order(shop, page):
    names = {"__name__": "example"}
    for kind, text in examples(page):
        run_block(shop, kind, text, names)


@pytest.mark.parametrize(
    "line",
    [
        line
        for name in ("README.md", "coverage.md", "review.md")
        for line in re.findall(r"(?m)^defectscan (.*)", (MANUAL / "0.2.0" / name).read_text())
    ],
)
def test_the_examples_that_read_a_coverage_report_run(shop, line):
    shop.write({"coverage.xml": COVERAGE, "lcov.info": "SF:src/cart.py\nDA:3,0\nend_of_record\n"})
    shop.git("tag", "v4.3", "HEAD~3")
    assert (outcome := shop.run(*line.split())).code == 0, outcome.err


@pytest.mark.parametrize("command", PROMISES["options"])
def test_a_command_has_its_options(folder, command):
    offered = re.findall(r"--[a-z-]+", folder.run(*command.split(), "--help").out)
    assert set(PROMISES["options"][command].split()) <= set(offered)


@pytest.mark.parametrize("line", PROMISES["json"])
def test_a_commands_json_has_its_keys(shop, line):
    # This change rewrites a line of the last fix, and adds a function that fails the gate.
    cart = (shop.path / "src/cart.py").read_text().replace(" > ", " >= ")
    shop.write({"src/cart.py": cart, "src/refund.py": function("refund", 40)})
    shop.write({"coverage.xml": COVERAGE})
    document = shop.run(*line.split(), "--format", "json").json
    assert document["schema"] == 1
    for path, keys in PROMISES["json"][line].items():
        found = document
        for key in filter(None, path.split(".")):
            found = found[key][0] if isinstance(found[key], list) else found[key]
        assert set(keys.split()) <= set(found), path


@pytest.mark.parametrize("module", PROMISES["python"])
def test_a_module_has_its_names(module):
    assert set(PROMISES["python"][module].split()) <= set(
        dir(import_module(f"defectscan.{module}"))
    )


@pytest.mark.parametrize("page", ["0.1.0/labels.md", "0.2.0/labels.md"])
def test_the_example_of_a_label_file_is_read(shop, page):
    [table] = re.findall(r"(?ms)^```csv\n(.*?)^```", (MANUAL / page).read_text())
    shop.write({".defectscan/labels.csv": table})
    listed = shop.run("label", "list", "--format", "json").json["labels"]
    assert [label["path"] for label in listed] == re.findall(r"(?m)^(src/[^,]+)", table)


@pytest.mark.parametrize(
    "command", re.findall(r"(?ms)^defectscan (.*?)\n```", (MANUAL / "0.1.0/papers.md").read_text())
)
def test_the_papers_commands_run_on_small_tables(folder, command):
    words = []
    # As a shell reads them: `a{b,c}` is `ab ac`.
    for word in shlex.split(command.replace("\\\n", "")):
        start, choices, end = re.fullmatch(r"([^{]*)\{?([^}]*)\}?(.*)", word).groups()
        words += [start + choice + end for choice in choices.split(",")]
    header = [*(f"@attribute m{n} numeric" for n in range(10)), "@attribute bug {0,1}", "@data"]
    # The classes lie far apart, so that each search for an SVM's settings ends after one round.
    labels = np.arange(40) % 3 == 0
    rows = np.random.default_rng(0).integers(50, 99, (40, 10)) + 900 * labels[:, None]
    data = [",".join(map(str, row)) for row in np.column_stack([rows, labels])]
    # One table of each command is enough to show that its options still work.
    table, *others = [word for word in words if word.endswith(".arff")]
    folder.write({table: "\n".join(["@relation r", *header, *data])})
    options = [word for word in words if word not in others]
    outcome = folder.run(*options, "--repeats", "1", "--jobs", "1")
    assert outcome.code == 0, outcome.err
    assert (folder.path / words[words.index("--plot") + 1]).stat().st_size
