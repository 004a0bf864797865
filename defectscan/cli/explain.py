"""`defectscan explain`."""

from typing import Annotated, Literal

import typer

from defectscan.cli import console, options

app = typer.Typer()


@app.command(
    epilog=options.examples("explain src/cart.py", "explain src/cart.py:Cart.total --brief")
)
def explain(
    target: Annotated[
        str, typer.Argument(metavar="PATH[:FUNCTION]", help="A file, or a function in it.")
    ],
    brief: Annotated[
        bool, typer.Option("--brief", help="Say only what to know before editing it.")
    ] = False,
    form: Annotated[Literal["table", "json"], options.format_option()] = "table",
    output: options.Output = None,
    coverage: options.CoverageReports = None,
    method: options.Method = None,
    include_tests: options.IncludeTests = False,
    exclude: options.Exclude = None,
    no_history: options.NoHistory = False,
    no_cache: options.NoCache = False,
    jobs: options.Jobs = None,
) -> None:
    """Say why a file or a function ranks where it does, and what to do about it."""
    from defectscan.pipeline.locate import split_target

    path, _ = split_target(target)
    with options.analysis([path], include_tests, exclude, no_cache, jobs) as analysis:
        found = analysis.explain(
            target, brief=brief, coverage=coverage or (), model=method, no_history=no_history
        )
    console.report("brief" if brief else "explain", form, found, output)
