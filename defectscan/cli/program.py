"""The commands, gathered into one program."""

import os
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

# Each is a module of this package with an `app`, and has a line in the list of commands. A run
# imports only the one that it needs, and the list imports none.
_COMMANDS = {
    "scan": "Rank files and functions by the risk of a bug fix.",
    "explain": "Say why a file or a function ranks where it does.",
    "review": "Say where the reviewer of a change should look.",
    "check": "Fail if a change adds a tangled function, or worsens one.",
    "agent": "Tell a coding agent of past fixes while it edits.",
    "mcp": "Serve coding agents by MCP.",
    "trend": "Show whether the project is getting better or worse.",
    "backtest": "Score a past ranking on the fixes that followed.",
    "fixes": "See which commits count as fixes, and import a tracker's.",
    "label": "Tell defectscan which functions are defective or clean.",
    "train": "Fit a model to this project, and store it.",
    "metrics": "Print the 21 features of each function.",
    "evaluate": "Measure the methods and their baselines on labelled tables.",
}


def dispatch(arguments: Sequence[str]) -> int:
    """Run the command that the arguments name, and give its exit code."""
    try:
        _program(arguments)(list(arguments), prog_name="defectscan")
    except SystemExit as stop:
        # typer ends with 1 at Ctrl-C in a prompt and at a closed pipe. Our 1 is a failed gate.
        if isinstance(stop.__context__, typer.Abort):
            raise KeyboardInterrupt from None
        return 0 if isinstance(stop.__context__, BrokenPipeError) else int(stop.code or 0)
    return 0


def _program(arguments: Sequence[str]) -> typer.Typer:
    program = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    )
    named = next((word for word in arguments if not word.startswith("-")), None)
    # A shell that completes a word gives no arguments, and may ask about any command.
    is_completing = "_DEFECTSCAN_COMPLETE" in os.environ
    for name, summary in _COMMANDS.items():
        if name == named or is_completing:
            app: typer.Typer = import_module(f"defectscan.cli.{name}").app
            program.add_typer(app, name=name if len(app.registered_commands) > 1 else None)
        else:
            program.command(name, help=summary)(lambda: None)
    return program


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"defectscan {version('defectscan')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find where the next bugs will be. Start with `defectscan scan` in a repository."""
