"""`defectscan check`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from defectscan.cli import console
from defectscan.cli.options import Output, examples, format_option
from defectscan.errors import UserError
from defectscan.gate import check as gate
from defectscan.gate.records import Verdict
from defectscan.gate.replay import replay as replay_commits
from defectscan.report.check import replay as replay_report
from defectscan.report.check import table as report
from defectscan.report.check.alerts import RULES, alerts_of
from defectscan.report.check.markdown import render_markdown
from defectscan.report.formats.alerts import not_measured
from defectscan.report.formats.github import render_annotations
from defectscan.report.formats.gitlab import render_gitlab
from defectscan.report.formats.sarif import render_sarif

app = typer.Typer()

Format = Literal["table", "json", "markdown", "sarif", "gitlab", "github"]
_REPLAY_FORMATS = {
    "table": replay_report.render_replay_table,
    "json": replay_report.render_replay_json,
    "markdown": replay_report.render_replay_markdown,
}


@app.command(epilog=examples("check --staged", "check --base origin/main", "check --replay 200"))
def check(
    staged: Annotated[bool, typer.Option("--staged", help="Judge what is staged.")] = False,
    base: Annotated[
        str | None,
        typer.Option(metavar="REF", help="Judge the commits since the merge base with REF."),
    ] = None,
    replay: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=2**31 - 1,
            metavar="N",
            help="Show which of the last N commits would have been blocked.",
        ),
    ] = None,
    warn_only: Annotated[
        bool, typer.Option("--warn-only", help="Report the findings, and exit 0.")
    ] = False,
    form: Annotated[Format, format_option()] = "table",
    output: Output = None,
) -> None:
    """Fail if a change adds a risky function, or makes one worse.

    With no option, the change is pre-commit's range, else what is staged, else the pull request
    that GitHub or GitLab names. The comment 'defectscan: accept <reason>' lets a function pass.
    """
    if replay is not None:
        if staged or base is not None:
            raise UserError("--replay judges past commits, so it takes no --staged or --base.")
        _replay(replay, form, output)
        return
    verdict = gate.check(Path.cwd(), staged, base)
    console.warn_all(verdict.notes)
    console.write(_render(verdict, form, warn_only, output), output)
    # These leave a job's log with no word of why it failed.
    if output or form in ("sarif", "gitlab") or (form == "json" and not verdict.judged):
        console.warn(report.summary(verdict, warn_only))
    if not verdict.passed and not warn_only:
        raise typer.Exit(1)


def _render(verdict: Verdict, form: Format, warn_only: bool, output: Path | None) -> str:
    alerts = alerts_of(verdict, warn_only)
    match form:
        case "table":
            return report.render_table(verdict, warn_only, console.screen_for(output))
        case "json":
            return report.render_verdict_json(verdict)
        case "markdown":
            return render_markdown(verdict, warn_only)
        case "sarif":
            return render_sarif(alerts, RULES, verdict.skipped)
        case "gitlab":
            return render_gitlab(alerts, verdict.skipped)
        case "github":
            alerts += not_measured(verdict.skipped, "warning")
            return render_annotations(alerts, report.summary(verdict, warn_only))


def _replay(count: int, form: Format, output: Path | None) -> None:
    if form not in _REPLAY_FORMATS:
        raise UserError(
            f"--format {form} points at lines of one commit, so it cannot show a replay. "
            f"Use {', '.join(_REPLAY_FORMATS)}."
        )
    with console.progress() as progress:
        found = replay_commits(Path.cwd(), count, progress)
    console.warn_all(found.notes)
    console.write(_REPLAY_FORMATS[form](found), output)
