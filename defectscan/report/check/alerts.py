"""The gate's verdict for SARIF, GitLab and GitHub."""

from collections.abc import Sequence

from defectscan.gate.records import Finding, Verdict
from defectscan.report.check import words
from defectscan.report.formats.alerts import Alert, AlertRule, Level, not_measured
from defectscan.report.formats.github import render_annotations
from defectscan.report.formats.gitlab import render_gitlab
from defectscan.report.formats.sarif import render_sarif

_OR_ACCEPT = f"or put the comment '{words.ACCEPT}' in or above it"
_NEW = AlertRule(
    "new-risky-function",
    "New tangled function",
    "The change adds a function with more decisions, or deeper ones, than the project allows.",
    f"Split the function into smaller ones, {_OR_ACCEPT}.",
)
_WORSE = AlertRule(
    "riskier-function",
    "Tangled function made worse",
    "The change grows a function by more than the margin, and leaves it tangled.",
    f"Give the block that grew a function of its own, {_OR_ACCEPT}.",
)
_BROKEN = AlertRule(
    "broken-settings",
    "Configuration or model broken",
    "After this change, defectscan could not read the project's configuration or its model.",
    "Mend the cause that the message names.",
)
_LEFT_OUT = AlertRule(
    "left-out",
    "File left out",
    "This changed file was not judged, since it is vendored, generated or excluded.",
    "If it is the project's own code, list it under 'include' in the configuration.",
)
_NOT_JUDGED = AlertRule(
    "not-judged", "Nothing was judged", "No source file was judged.", "The message says why."
)


def verdict_sarif(verdict: Verdict) -> str:
    return render_sarif(
        _alerts(verdict),
        (_NEW, _WORSE),
        verdict.skipped,
        left_out=words.named_left_out(verdict),
        notes=[words.summary(verdict)],
        has_run=verdict.judged is not None,
    )


def verdict_gitlab(verdict: Verdict) -> str:
    return render_gitlab(gitlab_alerts(verdict), verdict.skipped)


def gitlab_alerts(verdict: Verdict) -> list[Alert]:
    """The report is a bare list, so what was not judged can only be an entry of it."""
    alerts = _alerts(verdict)
    # Tests get no entry of their own, which every merge request would show as a new problem.
    tests = f" Also {count}." if (count := words.tests_left_out(verdict)) else ""
    alerts += [
        Alert(_LEFT_OUT, "note", path, 1, f"Left out: {why}.{tests}")
        for path, why in words.named_left_out(verdict)
    ]
    if verdict.passed and verdict.why_not_judged:
        alerts.append(Alert(_NOT_JUDGED, "note", ".", 1, words.summary(verdict)))
    return alerts


def verdict_annotations(verdict: Verdict) -> str:
    alerts = [*_alerts(verdict, verdict.on_branch), *not_measured(verdict.skipped, "warning")]
    left_out = [f"Left out: {path} ({why})" for path, why in words.named_left_out(verdict)]
    return render_annotations(alerts, [*left_out, words.summary(verdict)])


def _alerts(verdict: Verdict, findings: Sequence[Finding] = ()) -> list[Alert]:
    level: Level = "warning" if verdict.warn_only else "error"
    broken = zip(verdict.broken_paths, verdict.broken, strict=True)
    return [
        *(Alert(_BROKEN, level, path, 1, fault) for path, fault in broken),
        *(_alert(finding, level) for finding in findings or verdict.findings),
    ]


def _alert(finding: Finding, level: Level) -> Alert:
    message = f"{finding.function}: {'; '.join(finding.reasons)}."
    alert = Alert(
        rule=_WORSE if finding.was else _NEW,
        level=level,
        path=finding.path,
        line=finding.line,
        message=f"{message} To pass, {finding.remedy}, {_OR_ACCEPT}.",
        fingerprint=finding.function,
        accepted=finding.accepted,
    )
    if finding.accepted is None:
        return alert
    return alert._replace(level="note", message=f"{message} Accepted: {finding.accepted}")
