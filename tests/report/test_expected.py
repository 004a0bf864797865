"""Each report against a stored file. After a change on purpose, run with REWRITE_EXPECTED=1."""

import json
import os
from importlib.metadata import version
from pathlib import Path

import pytest

from defectscan.report.formats.machine import render_json
from defectscan.report.formats.terminal import Screen
from defectscan.report.metrics.table import metrics_csv, metrics_json, metrics_table
from defectscan.report.scan.alerts import scan_gitlab, scan_sarif
from defectscan.report.scan.csv import scan_csv
from defectscan.report.scan.markdown import scan_markdown
from defectscan.report.scan.table import scan_table
from tests.report.samples import OF_FOLDERS, OF_FUNCTIONS, PLAN, SCAN, SURVEY, changed, ranked


def sarif(scan):
    text = scan_sarif(scan)
    return text.replace(f'"version": "{version("defectscan")}"', '"version": "ours"', 1)


REPORTS = {
    "scan.txt": lambda: scan_table(SCAN, Screen()),
    "scan-narrow.txt": lambda: scan_table(SCAN, Screen(44)),
    "scan.json": lambda: render_json(SCAN),
    "scan.csv": lambda: scan_csv(SCAN),
    "scan.md": lambda: scan_markdown(SCAN),
    "scan-sarif.json": lambda: sarif(SCAN),
    "scan-gitlab.json": lambda: scan_gitlab(SCAN),
    "functions.txt": lambda: scan_table(OF_FUNCTIONS, Screen()),
    "functions.csv": lambda: scan_csv(OF_FUNCTIONS),
    "functions.md": lambda: scan_markdown(OF_FUNCTIONS),
    "functions-gitlab.json": lambda: scan_gitlab(changed(OF_FUNCTIONS, skipped=[])),
    "plan.txt": lambda: scan_table(PLAN, Screen()),
    "plan.csv": lambda: scan_csv(PLAN),
    "plan.md": lambda: scan_markdown(PLAN),
    "folders.txt": lambda: scan_table(OF_FOLDERS, Screen()),
    "folders.csv": lambda: scan_csv(OF_FOLDERS),
    "folders.md": lambda: scan_markdown(OF_FOLDERS),
    "metrics.txt": lambda: metrics_table(SURVEY, Screen()),
    "metrics.csv": lambda: metrics_csv(SURVEY._replace(files=SURVEY.files[:3])),
    "metrics.json": lambda: metrics_json(SURVEY._replace(files=SURVEY.files[:2])),
}


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_is_as_stored(name):
    text = REPORTS[name]()
    if name.endswith(".json"):
        # A logarithm's last digit differs between machines.
        parsed = json.loads(text, parse_float=lambda digits: round(float(digits), 9))
        text = json.dumps(parsed, indent=1) + "\n"
    stored = Path(__file__).parent / "expected" / name
    if os.environ.get("REWRITE_EXPECTED"):
        stored.write_text(text, encoding="utf-8")
    assert text == stored.read_text(encoding="utf-8")


@pytest.mark.parametrize("width", [40, 60, 80, 132])
def test_a_table_fits_the_screen(width):
    screen = Screen(width)
    tables = [scan_table(scan, screen) for scan in (SCAN, OF_FUNCTIONS, PLAN, OF_FOLDERS)]
    for table in (*tables, metrics_table(SURVEY, screen)):
        assert max(map(len, table.splitlines())) <= width
        assert "…" not in table


@pytest.mark.parametrize("path", ["plain.py", "caf\xe9.py", "\U0001f600.py", "caf\udce9.py"])
def test_json_is_ascii_and_keeps_any_name(path):
    text = render_json(changed(SCAN, files=[ranked(1, path, 0.5, 10)]))
    assert text.isascii() and text.startswith('{"schema": 1, "model": {')
    assert json.loads(text)["files"][0]["path"] == path
