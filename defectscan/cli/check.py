"""`defectscan check`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from defectscan.cli import console
from defectscan.cli.options import (
    Exclude,
    IncludeTests,
    Jobs,
    NoCache,
    Output,
    examples,
    format_option,
)
from defectscan.errors import UserError
from defectscan.gate import check as gate
from defectscan.gate.range import Request
from defectscan.gate.records import Verdict
from defectscan.pipeline.project import Options
from defectscan.report.check import alerts, words
from defectscan.report.check.data import document
from defectscan.report.check.markdown import render_markdown
from defectscan.report.check.table import render_table
from defectscan.report.formats.machine import render_json

app = typer.Typer()

Format = Literal["table", "json", "markdown", "sarif", "gitlab", "github"]


Staged = Annotated[bool, typer.Option("--staged", help="Take what is staged.")]
Worktree = Annotated[
    bool, typer.Option("--worktree", help="Take the files as they are on disk, untracked ones too.")
]
Base = Annotated[
    str | None, typer.Option(metavar="REF", help="Take the commits since the merge base with REF.")
]


@app.command(
    epilog=examples(
        "check --staged", "check --worktree", "check --base origin/main", "check --replay 200"
    )
)
def check(
    staged: Staged = False,
    worktree: Worktree = False,
    base: Base = None,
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
    include_tests: IncludeTests = False,
    exclude: Exclude = None,
    no_cache: NoCache = False,
    jobs: Jobs = None,
) -> None:
    """Fail if a change adds a tangled function, or makes one worse.

    With no option, the change is pre-commit's range, else the pull request that GitHub or GitLab
    names, else what is staged. The comment 'defectscan: accept <reason>' lets a function pass.
    """
    request = Request(staged, base, worktree)
    options = Options(include_tests, exclude or (), not no_cache, jobs)
    if replay is not None:
        if request != Request():
            raise UserError(
                "--replay judges past commits, so it takes no --staged, --worktree or --base."
            )
        _replay(replay, options, form, output)
        return
    verdict = gate.check(Path.cwd(), request, options)
    console.warn_all(verdict.notes)
    console.write(_render(verdict, form, warn_only, output), output)
    # These leave a job's log with no word of why it failed.
    if output or form in ("sarif", "gitlab") or (form == "json" and verdict.why_not_judged):
        console.warn(words.summary(verdict, warn_only))
    if not verdict.passed and not warn_only:
        raise typer.Exit(1)


def _render(verdict: Verdict, form: Format, warn_only: bool, output: Path | None) -> str:
    match form:
        case "table":
            return render_table(verdict, warn_only, console.screen_for(output))
        case "json":
            return render_json(document(verdict))
        case "markdown":
            return render_markdown(verdict, warn_only)
        case "sarif":
            return alerts.render_verdict_sarif(verdict, warn_only)
        case "gitlab":
            return alerts.render_verdict_gitlab(verdict, warn_only)
        case "github":
            return alerts.render_verdict_annotations(verdict, warn_only)


def _replay(count: int, options: Options, form: Format, output: Path | None) -> None:
    # Imported here, since a commit hook pays for every module that it loads.
    from defectscan.gate.replay import replay as replay_commits
    from defectscan.report.check import replay as replay_report

    formats = {
        "table": replay_report.render_replay_table,
        "json": replay_report.render_replay_json,
        "markdown": replay_report.render_replay_markdown,
    }
    if form not in formats:
        raise UserError(
            f"--format {form} points at lines of one commit, so it cannot show a replay. "
            f"Use {', '.join(formats)}."
        )
    with console.progress() as progress:
        found = replay_commits(Path.cwd(), count, options, progress)
    console.warn_all(found.notes)
    console.write(formats[form](found), output)
