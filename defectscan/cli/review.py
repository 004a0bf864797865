"""`defectscan review`"""

import os
from typing import Annotated, Literal

import typer

from defectscan.cli import console
from defectscan.cli.check import Base, Staged, Worktree
from defectscan.cli.options import (
    CoverageReports,
    Exclude,
    IncludeTests,
    Jobs,
    NoCache,
    Output,
    analysis,
    examples,
    format_option,
)

app = typer.Typer()


@app.command(
    epilog=examples(
        "review --worktree", "review HEAD", "review origin/main..HEAD --format markdown"
    )
)
def review(
    commits: Annotated[
        str | None,
        typer.Argument(
            metavar="[COMMIT or A..B]",
            help="A commit, or what B adds to A. Default: the change that check would judge.",
        ),
    ] = None,
    staged: Staged = False,
    worktree: Worktree = False,
    base: Base = None,
    coverage: CoverageReports = None,
    warn_only: Annotated[
        bool,
        typer.Option("--warn-only", help="Say that the gate would fail, and not that it does."),
    ] = False,
    form: Annotated[
        Literal["table", "json", "markdown", "github", "gitlab"], format_option()
    ] = "table",
    output: Output = None,
    include_tests: IncludeTests = False,
    exclude: Exclude = None,
    no_cache: NoCache = False,
    jobs: Jobs = None,
) -> None:
    """Say where the reviewer of a change should look.

    It names the earlier fixes that the change undoes, and the functions to read first.
    It exits 0 whatever it finds.
    """
    with analysis([], include_tests, exclude, no_cache, jobs) as project:
        briefing = project.review(
            commits,
            staged=staged,
            worktree=worktree,
            base=base,
            coverage=coverage or (),
            environment=os.environ,
        )
    briefing.verdict.warn_only = warn_only
    console.report("review", form, briefing, output)
