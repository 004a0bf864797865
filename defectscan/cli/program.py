"""The commands, gathered into one program."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

# Each is a module of this package with an `app`. A run imports only the one that it needs.
_COMMANDS = (
    *("scan", "explain", "review", "check", "trend", "backtest"),
    *("fixes", "label", "train", "metrics", "evaluate"),
)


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
    named = [name for name in arguments[:1] if name in _COMMANDS]
    for name in () if "--version" in arguments[:1] else named or _COMMANDS:
        app: typer.Typer = import_module(f"defectscan.cli.{name}").app
        program.add_typer(app, name=name if len(app.registered_commands) > 1 else None)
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
