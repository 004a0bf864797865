"""The fixes that a change undoes, as warnings on the lines of a pull request."""

from defectscan.gate.review.records import Briefing, RewrittenFix
from defectscan.report.check.alerts import gitlab_alerts
from defectscan.report.formats.alerts import Alert, AlertRule
from defectscan.report.formats.github import render_annotations
from defectscan.report.formats.gitlab import render_gitlab
from defectscan.report.review import fixes

_UNDONE = AlertRule(
    "undone-fix",
    "Earlier fix undone",
    "The change takes out what an earlier fix wrote, or brings back what it removed.",
    "Run the fix's test, and make sure that the bug does not return.",
)


def briefing_annotations(briefing: Briefing) -> str:
    """The gate's findings are left to `check`, since a job may annotate any number of times."""
    alerts = _alerts(briefing)
    return render_annotations(alerts, []) if alerts else ""


def briefing_gitlab(briefing: Briefing) -> str:
    """With the gate's findings, since a job has only one Code Quality report."""
    verdict = briefing.verdict
    return render_gitlab([*_alerts(briefing), *gitlab_alerts(verdict)], verdict.skipped)


def _alerts(briefing: Briefing) -> list[Alert]:
    return [
        Alert(_UNDONE, "warning", fix.now.path, fix.now.line, _message(fix), fix.commit)
        for fix in briefing.rewritten_fixes
        if fix.now
    ]


def _message(fix: RewrittenFix) -> str:
    """One line, since GitLab shows no line breaks."""
    told = [
        " ".join([sentence, *map(str.strip, code)]) for sentence, code in fixes.changes(fix, str)
    ]
    named = f"{fixes.title(fix)} {fix.commit[:10]} ({fix.date}): {fixes.subject(fix)}"
    return " | ".join([named, *told, *fixes.tests(fix, str)])
