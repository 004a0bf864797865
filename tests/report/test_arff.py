import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import arff
import pytest

from defectscan.features import Counts
from defectscan.records import Function, SourceFile
from defectscan.report.metrics.arff import render_arff

WEKA = Path("/usr/share/java/weka.jar")
NAMES = [
    "?",
    "{x}",
    "operator,",
    "it's",
    'say "hi"',
    "100%",
    "a\\n",
    "two\nlines",
    "größe",
    "@data",
]
COUNTS = Counts(3, 1, 2, 10, 4, 5, 1, 4, 4, 20, 12)


def rendered(names):
    functions = tuple(Function(name, 7, 26, COUNTS, 0) for name in names)
    empty = SourceFile("empty.c", "C", 0, 0, ())
    return render_arff([empty, SourceFile("my src/a.c", "C", 11, 4, functions)])


def test_a_row_holds_the_place_and_the_features():
    table = arff.loads(rendered(["f"]))
    (values,) = table["data"]
    row = dict(zip((name for name, _ in table["attributes"]), values, strict=True))
    assert values[:6] == ["my src/a.c", "f", 7, 26, 11, 3]
    # 32 tokens of 8 kinds.
    assert (row["v"], row["branchCount"]) == (32 * 3, 5)


def test_awkward_names_come_back_as_they_were():
    assert [row[1] for row in arff.loads(rendered(NAMES))["data"]] == NAMES


def test_a_terminal_escape_or_a_stray_byte_is_spelled_out():
    assert arff.loads(rendered(["\x1b[2J\udcff"]))["data"][0][1] == r"\x1b[2J\udcff"


@pytest.mark.skipif(not (WEKA.exists() and shutil.which("java")), reason="Weka is not installed")
def test_weka_reads_the_same_names(tmp_path):
    (tmp_path / "in.arff").write_text(rendered(NAMES), encoding="utf-8")
    java = ["java", "-Dfile.encoding=UTF-8", "-cp", WEKA, "weka.core.converters.XRFFSaver"]
    subprocess.run([*java, "-i", "in.arff", "-o", "out.xrff"], cwd=tmp_path, check=True)
    rows = ElementTree.parse(tmp_path / "out.xrff").iter("instance")
    assert [row[1].text for row in rows] == NAMES
