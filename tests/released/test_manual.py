"""Every example in the manual of version 0.1.0 still runs."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from tests.test_docs import examples, run_block

MANUAL = Path(__file__).parent / "manual"
PAGES = sorted(filter(examples, MANUAL.iterdir()))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_in_their_order(shop, page):
    names = {"__name__": "example"}
    for kind, text in examples(page):
        run_block(shop, kind, text, names)


def test_the_example_of_a_label_file_is_read(shop):
    [table] = re.findall(r"(?ms)^```csv\n(.*?)^```", (MANUAL / "labels.md").read_text())
    shop.write({".defectscan/labels.csv": table})
    listed = shop.run("label", "list", "--format", "json").json["labels"]
    assert [label["path"] for label in listed] == re.findall(r"(?m)^(src/[^,]+)", table)


@pytest.mark.parametrize(
    "command", re.findall(r"(?ms)^defectscan (.*?)\n```", (MANUAL / "papers.md").read_text())
)
def test_the_papers_commands_run_on_small_tables(folder, command):
    words = []
    # As a shell reads them: `a{b,c}` is `ab ac`.
    for word in shlex.split(command.replace("\\\n", "")):
        start, choices, end = re.fullmatch(r"([^{]*)\{?([^}]*)\}?(.*)", word).groups()
        words += [start + choice + end for choice in choices.split(",")]
    header = [*(f"@attribute m{n} numeric" for n in range(10)), "@attribute bug {0,1}", "@data"]
    rows = np.random.default_rng(0).integers(1, 99, (60, 10))
    data = [",".join(map(str, [*row, int(row[0] > 60)])) for row in rows]
    # One table of each command is enough to show that its options still work.
    table, *others = [word for word in words if word.endswith(".arff")]
    folder.write({table: "\n".join(["@relation r", *header, *data])})
    options = [word for word in words if word not in others]
    outcome = folder.run(*options, "--repeats", "1", "--jobs", "1")
    assert outcome.code == 0, outcome.err
    assert (folder.path / words[words.index("--plot") + 1]).stat().st_size
