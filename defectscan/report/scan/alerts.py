"""A scan as the alerts from which SARIF and GitLab's report are made."""

from collections.abc import Iterator

from defectscan.ranking.records import Scan
from defectscan.report.formats.alerts import Alert, AlertRule, Level
from defectscan.report.formats.gitlab import render_gitlab
from defectscan.report.formats.sarif import render_sarif
from defectscan.report.scan.words import labelled, tested, why
from defectscan.wording import percent

_RISKY_FILE = AlertRule(
    "risky-file",
    "File likely to need a bug fix",
    "By its code and history, this file is among the likeliest to need a bug fix within a year.",
    "Review and test it first. 'defectscan explain PATH' says where to look.",
)
_RISKY_FUNCTION = AlertRule(
    "risky-function",
    "Function likely to need a bug fix",
    "By its code and history, this function is among the likeliest to need a fix within a year.",
    "Review and test it first. 'defectscan explain PATH:FUNCTION' says where to look.",
)


def scan_sarif(scan: Scan) -> str:
    return render_sarif(list(_alerts(scan)), skipped=scan.skipped)


def scan_gitlab(scan: Scan) -> str:
    return render_gitlab(list(_alerts(scan)), scan.skipped)


def _alerts(scan: Scan) -> Iterator[Alert]:
    for each in scan.functions or ():
        name, line = each.function.name, each.function.start_line
        reasons = "; ".join([*labelled(each), why(each), *tested(each)])
        message = f"{name} has a risk of {percent(each.risk)}: {reasons}."
        yield Alert(_RISKY_FUNCTION, _level(each.risk), each.path, line, message, name)
    for file in scan.files if scan.functions is None else ():
        reasons = "; ".join([*file.reasons, *tested(file)])
        message = f"Risk {percent(file.risk)}, rank {file.rank}: {reasons}."
        line = file.riskiest.function.start_line if file.riskiest else 1
        yield Alert(_RISKY_FILE, _level(file.risk), file.path, line, message)


def _level(risk: float) -> Level:
    """A risk is no fault, so it is never an error."""
    return "warning" if risk >= 0.5 else "note"
