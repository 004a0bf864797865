"""The gate's findings as alerts, for SARIF, GitLab and GitHub."""

from defectscan.gate.records import Finding, Verdict
from defectscan.report.check.table import ACCEPT
from defectscan.report.formats.alerts import Alert, AlertRule

_OR_ACCEPT = f"or put the comment '{ACCEPT}' in or above it"
_NEW = AlertRule(
    "new-risky-function",
    "New risky function",
    "The change adds a function whose defect risk is above the project's limit.",
    f"Split the function into smaller ones, {_OR_ACCEPT}.",
)
_WORSE = AlertRule(
    "riskier-function",
    "Risky function made worse",
    "The change grows a function by more than the margin, and leaves it above the risk limit.",
    f"Move some of the function's code into another one, {_OR_ACCEPT}.",
)
RULES = (_NEW, _WORSE)


def alerts_of(verdict: Verdict, warn_only: bool) -> list[Alert]:
    return [_alert(finding, warn_only) for finding in verdict.findings]


def _alert(finding: Finding, warn_only: bool) -> Alert:
    message = f"{finding.after.function}: {'; '.join(finding.reasons)}."
    alert = Alert(
        rule=_WORSE if finding.before else _NEW,
        level="warning" if warn_only else "error",
        path=finding.after.path,
        line=finding.line,
        message=f"{message} To pass, {finding.remedy}, {_OR_ACCEPT}.",
        fingerprint=finding.after.function,
        accepted=finding.accepted,
    )
    if finding.accepted is None:
        return alert
    return alert._replace(level="note", message=f"{message} Accepted: {finding.accepted}")
