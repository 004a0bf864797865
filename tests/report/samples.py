"""Scans made by hand, so that no model and no counting rule moves a report's test."""

import copy
import random

from defectscan.features import Counts
from defectscan.git.log import Commit
from defectscan.model.manifest import ModelSummary
from defectscan.ranking.folders import total_folders
from defectscan.ranking.records import (
    Budget,
    ChosenFunction,
    CoverageSummary,
    HistorySummary,
    RankedFile,
    RankedFunction,
    Reason,
    Scan,
    Since,
)
from defectscan.records import Function, Omission, SourceFile, Survey

# 2024-03-01, at noon in UTC.
MARCH = 1_709_294_400


def function(name, start, lines, cell=None):
    counts = Counts(lines // 4 + 1, 1, 2, lines, 1, 2, 0, 8, 8, 4 * lines, 2 * lines)
    return Function(name, start, start + lines + 2, counts, digest=0, cell=cell)


def changed(record, **changes):
    """A copy of a result, with other values for some of its fields or details."""
    twin = copy.copy(record)
    vars(twin).update(vars(record))
    for name, value in changes.items():
        assert hasattr(record, name)
        setattr(twin, name, value)
    return twin


def ranked_function(path, function, risk):
    size = f"{function.counts.lines} lines, {function.counts.cyclomatic_complexity - 1} branches"
    cell, cell_line = function.cell or (None, None)
    ranked = RankedFunction(
        name=function.name,
        start_line=function.start_line,
        end_line=function.end_line,
        risk=risk,
        code_risk=risk / 2,
        lines=function.counts.lines,
        commits=0,
        fixes=0,
        reasons=[size],
        label=None,
        coverage=None,
        cell=cell,
        cell_line=cell_line,
    )
    vars(ranked).update(
        path=path, function=function, rank=1, told=[Reason(size, size, True)], past_fixes=()
    )
    return ranked


def ranked(rank, path, risk, lines, functions=(), fixes=(), commits=0, language="Python"):
    scored = [ranked_function(path, *pair) for pair in functions]
    told = [Reason(f"{lines} lines", f"{lines} lines")]
    if scored:
        first, size = scored[0].function, scored[0].reasons[0]
        told.insert(0, Reason(f"`{first.name}`, {first.place}: {size}", size, True))
    if fixes:
        count = f"{len(fixes)} fixes"
        told.insert(0, Reason(f"{count} in the last year", f"{count} in a year"))
    file = RankedFile(
        path=path,
        rank=rank,
        risk=risk,
        code_risk=risk / 2,
        lines=lines,
        language=language,
        commits=commits,
        fixes=len(fixes),
        reasons=[reason.text for reason in told],
        coverage=None,
        functions=scored,
    )
    file.told, file.past_fixes = told, fixes
    return file


def source(file, doubt=None):
    functions = sorted((each.function for each in file.functions), key=lambda f: f.start_line)
    return SourceFile(file.path, file.language, file.lines, 40, tuple(functions), doubt)


def budget(limit, lines, share_of_lines, share_of_fixes, functions):
    """The changes that make a scan that of a budget which picks `functions`."""
    chosen = [
        ChosenFunction(f.path, f.name, f.start_line, f.end_line, f.lines, f.risk) for f in functions
    ]
    spent = Budget(limit, lines, share_of_lines, share_of_fixes, chosen)
    return {"budget": spent, "functions": functions, "total": len(functions)}


def fix(number, subject):
    return Commit(f"{number:x}".ljust(40, "a"), (), MARCH - number * 86_400, "Tester", subject)


FILES = [
    ranked(
        1,
        "shop/cart/totals.py",
        0.8125,
        400,
        [(function("Cart.total", 30, 40), 0.625), (function("round_up", 4, 8), 0.125)],
        [fix(1, "Fix the total of an empty cart"), fix(2, "Fix rounding")],
        commits=9,
    ),
    ranked(2, "shop/pay.py", 0.3125, 120, [(function("settle", 7, 24), 0.25)], commits=12),
    ranked(
        3,
        "notes/sales.ipynb",
        0.0625,
        900,
        [(function("forecast", 52, 12, cell=(3, 2)), 0.1875)],
        commits=1,
        language="Jupyter",
    ),
    ranked(4, "shop/cart/names.py", 0.004, 60),
]
for rank, each in enumerate(sorted((f for x in FILES for f in x.functions), key=lambda f: -f.risk)):
    each.rank = rank + 1
SOURCES = [*map(source, FILES[:3]), source(FILES[3], "a bracket on line 9 is never closed")]
SURVEY = Survey(
    files=tuple(sorted(SOURCES)),
    skipped=(Omission("shop/huge.py", "larger than 10 MiB"),),
    left_out=(Omission("tests/test_pay.py", "test"), Omission("vendor/six.py", "vendored")),
)
SCAN = Scan(
    revision=None,
    model=ModelSummary("tri-ssdpm", "bundled", None, ["CM1"], {"nasa": 3710}, 0),
    history=HistorySummary("c" * 40, "2021-06-01", "2024-03-01", 1200, 150, "2021-06-01"),
    files=FILES,
    calibration="history",
    languages={"Python": 3, "Jupyter": 1},
    skipped=SURVEY.skipped,
    left_out=SURVEY.left_out,
    partly_understood=SURVEY.partly_understood,
    notes=["History is cut short."],
)
SCAN.project, SCAN.total = "market", 4
OF_FUNCTIONS = changed(
    SCAN,
    files=(),
    functions=[file.functions[0] for file in FILES[:3]],
    history=None,
    revision="d" * 40,
)
_TOTAL, _SETTLE, _FORECAST = OF_FUNCTIONS.functions
_CHOSEN = [
    changed(_SETTLE, label="defective", coverage=0.0, untested=[(8, 33)], untested_risk=0.25),
    changed(_TOTAL, coverage=0.75, untested=[(33, 38), (50, 50)], untested_risk=0.15625),
    changed(_FORECAST, untested_risk=0.09375),
]
PLAN = changed(
    SCAN,
    files=(),
    **budget(80, 76, 0.25, 0.5, _CHOSEN),
    since=Since("v4.3", "e" * 40, 12, 4),
    coverage=CoverageSummary(["coverage.xml"], 3, 1),
)
OF_FOLDERS = changed(
    SCAN, folders=total_folders(zip(SOURCES, (f.risk for f in FILES), strict=True))
)
LAYOUTS = {
    "nested": lambda pick: f"part{pick.randrange(30)}/src/main/java/ledger{pick.randrange(25)}/",
    "flat": lambda pick: "part7/src/main/java/" if pick.random() < 0.99 else "",
}


def large_scan(folder_of):
    """20,000 files of ten functions, with long names that are all different."""
    pick = random.Random(0)
    files = []
    for number in range(20_000):
        name = f"AccountLedgerService{number}"
        functions = [
            (function(f"{name}.reconcileEntry{n}", 100 * n, 30), 0.3 / (n + 1)) for n in range(10)
        ]
        fixes = [fix(pick.randrange(3000), "Fix an entry") for _ in range(number % 3)]
        lines = 1 + int(pick.lognormvariate(4.5, 1))
        risk = 0.95 / (1 + number / 400)
        path = f"{folder_of(pick)}{name}.java"
        files.append(ranked(number + 1, path, risk, lines, functions, fixes, number % 17))
    return changed(SCAN, files=files, total=len(files))
