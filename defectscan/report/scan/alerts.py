"""A scan as the alerts from which SARIF and GitLab's report are made."""

from collections.abc import Iterator

from defectscan.ranking.records import Scan
from defectscan.report.formats.alerts import Alert, AlertRule, Level
from defectscan.wording import percent

_RISKY_FILE = AlertRule(
    "risky-file",
    "File likely to need a bug fix",
    "By its code and history, this file is among the likeliest to need a bug fix within a year.",
    "Review and test it first. 'defectscan explain PATH' says what would lower its risk most.",
)
_RISKY_FUNCTION = AlertRule(
    "risky-function",
    "Function likely to hold a defect",
    "By its size, branching and vocabulary, this function is among the likeliest to be defective.",
    "Split or simplify it. 'defectscan explain PATH:FUNCTION' says what would lower its risk most.",
)


def scan_alerts(scan: Scan) -> Iterator[Alert]:
    if scan.functions is not None:
        for path, function, risk, standout in scan.functions:
            message = f"{function.name} has a risk of {percent(risk)}: {standout}."
            line = function.start_line
            yield Alert(_RISKY_FUNCTION, _level(risk), path, line, message, function.name)
        return
    for file in scan.files:
        reasons = "; ".join(reason.text for reason in file.reasons)
        message = f"Risk {percent(file.risk)}, rank {file.rank}: {reasons}."
        line = file.functions[0].function.start_line if file.functions else 1
        yield Alert(_RISKY_FILE, _level(file.risk), file.source.path, line, message)


def _level(risk: float) -> Level:
    """A risk is no fault, so it is never an error."""
    return "warning" if risk >= 0.5 else "note"
