"""`defectscan fixes`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from defectscan.cli import console, options
from defectscan.history.fixes.importing import import_tickets
from defectscan.history.fixes.listing import list_fixes
from defectscan.pipeline.project import Options, open_project
from defectscan.report.fixes.importing import imported_text
from defectscan.report.fixes.listing import fixes_json, fixes_text

app = typer.Typer(
    help="See which commits count as fixes, and bring in your tracker's answer.",
    no_args_is_help=True,
    epilog=options.examples("fixes list src/cart.py", "fixes import jira.csv"),
)


@app.command(
    "list",
    epilog=options.examples(
        "fixes list", "fixes list src/cart.py --all", "fixes list src/cart.py:Cart.total"
    ),
)
def list_command(
    target: Annotated[
        str,
        typer.Argument(
            metavar="[PATH[:FUNCTION]]",
            help="A folder, a file or a function. Default: the current folder.",
            show_default=False,
        ),
    ] = "",
    with_others: Annotated[
        bool, typer.Option("--all", help="Add the commits that do not count, with the reason.")
    ] = False,
    form: Annotated[Literal["table", "json"], options.format_option()] = "table",
    output: options.Output = None,
    rev: options.Revision = None,
    include_tests: options.IncludeTests = False,
    exclude: options.Exclude = None,
    no_cache: options.NoCache = False,
    jobs: options.Jobs = None,
) -> None:
    """List the fixes, each with why it counts and the functions that it changed."""
    how = Options(include_tests, exclude or (), not no_cache, jobs)
    with console.progress() as progress:
        found = list_fixes(target, rev, how, progress)
    console.warn_all(found.notes)
    if form == "json":
        console.write(fixes_json(found, with_others), output)
    else:
        console.write(fixes_text(found, with_others, console.screen_for(output)), output)


@app.command(
    "import",
    epilog=options.examples(
        "fixes import jira.csv", "fixes import issues.json --bug crash --bug regression"
    ),
)
def import_command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Exports of your tracker.")
    ],
    bug: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="This type or label means a bug too. Repeatable."),
    ] = None,
    no_cache: options.NoCache = False,
) -> None:
    """Store which tickets are bugs.

    It reads Jira's and GitLab's CSV, the output of 'gh issue list --state all --limit 100000
    --json number,labels' or of 'glab api --paginate projects/:id/issues', and a plain list of bugs,
    one on each line.
    """
    with open_project(options=Options(use_cache=not no_cache)) as project:
        done = import_tickets(project, files, bug or ())
    console.warn_all(done.notes)
    console.write(imported_text(done))
