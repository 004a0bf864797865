"""The fixes that a change undoes, as warnings on the lines of a pull request."""

from defectscan.gate.review.records import Briefing, RewrittenFix
from defectscan.report.check.alerts import gitlab_alerts
from defectscan.report.formats.alerts import Alert, AlertRule
from defectscan.report.formats.github import render_annotations
from defectscan.report.formats.gitlab import render_gitlab
from defectscan.report.review import fixes
from defectscan.wording import shortened

_UNDONE = AlertRule(
    "undone-fix",
    "Earlier fix undone",
    "The change takes out what an earlier fix wrote, or brings back what it removed.",
    "Run the fix's test, and make sure that the bug does not return.",
)


def briefing_annotations(briefing: Briefing) -> str:
    """The gate's findings are left to `check`, since a job may annotate any number of times."""
    undone = fixes.undone((briefing.on_branch or briefing).rewritten_fixes)
    alerts = list(map(_alert, undone))
    return render_annotations(alerts, []) if alerts else ""


def briefing_gitlab(briefing: Briefing) -> str:
    """With the gate's findings, since a job has only one Code Quality report."""
    verdict, undone = briefing.verdict, fixes.undone(briefing.rewritten_fixes)
    return render_gitlab([*map(_alert, undone), *gitlab_alerts(verdict)], verdict.skipped)


def _alert(fix: RewrittenFix) -> Alert:
    """The message is one line, since GitLab shows no line breaks."""
    assert fix.now
    changes = [
        " ".join([sentence, *map(str.strip, code)])
        for sentence, code in fixes.changes(fix, str, with_line=False)
    ]
    named = f"{fixes.title(fix)} {fix.commit[:10]} of {fix.date}: {shortened(fix.subject)}"
    message = " | ".join([named, *changes, *fixes.tests(fix, str)])
    return Alert(_UNDONE, "warning", fix.now.path, fix.now.line, message, fix.commit)
