"""`defectscan review`"""

from pathlib import Path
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
    examples,
    format_option,
)
from defectscan.gate.range import Request
from defectscan.gate.review import brief
from defectscan.pipeline.project import Options
from defectscan.report.formats.machine import render_json
from defectscan.report.review.data import document
from defectscan.report.review.markdown import render_markdown
from defectscan.report.review.table import render_table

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
    form: Annotated[Literal["table", "json", "markdown"], format_option()] = "table",
    output: Output = None,
    include_tests: IncludeTests = False,
    exclude: Exclude = None,
    no_cache: NoCache = False,
    jobs: Jobs = None,
) -> None:
    """Say where the reviewer of a change should look.

    It names the functions to read first, and the lines of earlier fixes that the change rewrites.
    It exits 0 whatever it finds.
    """
    request = Request(staged, base, worktree, commits)
    options = Options(include_tests, exclude or (), not no_cache, jobs)
    with console.progress() as progress:
        briefing = brief.review(Path.cwd(), request, coverage or (), options, progress)
    console.warn_all(briefing.notes)
    match form:
        case "table":
            text = render_table(briefing, warn_only, console.screen_for(output))
        case "json":
            text = render_json(document(briefing))
        case "markdown":
            text = render_markdown(briefing, warn_only)
    console.write(text, output)
