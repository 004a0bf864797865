"""`defectscan check`"""

import os
from typing import Annotated, Literal

import typer

from defectscan.cli import console
from defectscan.cli.options import (
    Exclude,
    IncludeTests,
    Jobs,
    NoCache,
    Output,
    analysis,
    examples,
    format_option,
)
from defectscan.errors import UserError

app = typer.Typer()

Format = Literal["table", "json", "markdown", "sarif", "gitlab", "github"]
_REPLAY_FORMATS = ("table", "json", "markdown")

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
    if replay is not None and form not in _REPLAY_FORMATS:
        raise UserError(
            f"--format {form} points at lines of one commit, so it cannot show a replay. "
            f"Use {', '.join(_REPLAY_FORMATS)}."
        )
    with analysis([], include_tests, exclude, no_cache, jobs) as project:
        if replay is None:
            verdict = project.check(
                staged=staged,
                worktree=worktree,
                base=base,
                warn_only=warn_only,
                environment=os.environ,
            )
        else:
            replayed = project.check(staged=staged, worktree=worktree, base=base, replay=replay)
    if replay is not None:
        console.report("replay", form, replayed, output)
        return
    console.report("check", form, verdict, output)
    # These leave a job's log with no word of why it failed.
    if output or form in ("sarif", "gitlab") or (form == "json" and verdict.why_not_judged):
        from defectscan.report.check.words import summary

        console.warn(summary(verdict))
    if not verdict.passed and not warn_only:
        raise typer.Exit(1)
