"""The program: finds the command, and turns errors into a message and an exit code."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from defectscan.errors import UserError
from defectscan.report.text import printable

# Each is a module of this package with an `app`. A run imports only the one that it needs.
_COMMANDS = ("scan", "explain", "backtest", "check", "label", "train", "metrics", "evaluate")
_BAD_INPUT, _BUG, _INTERRUPTED = 2, 3, 130


def main() -> None:
    # Our matrices are small, and our processes many: a pool of threads in each only slows them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.exit(run(sys.argv[1:]))


def run(arguments: Sequence[str]) -> int:
    try:
        _program(arguments)(list(arguments), prog_name="defectscan")
    except SystemExit as stop:
        # typer ends with 1 at Ctrl-C in a prompt, and for us 1 means that the gate failed.
        return _INTERRUPTED if isinstance(stop.__context__, typer.Abort) else int(stop.code or 0)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except UserError as error:
        print("defectscan:", printable(str(error), keep="\n"), file=sys.stderr)
        return _BAD_INPUT
    except Exception:
        import traceback

        print(printable(traceback.format_exc(), keep="\n"), file=sys.stderr)
        print(
            "This is a bug in defectscan. Please report it with the lines above.", file=sys.stderr
        )
        return _BUG
    return 0


def _program(arguments: Sequence[str]) -> typer.Typer:
    program = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    )
    for name in [name for name in arguments[:1] if name in _COMMANDS] or _COMMANDS:
        app: typer.Typer = import_module(f"defectscan.cli.{name}").app
        program.add_typer(app, name=name if len(app.registered_commands) > 1 else None)
    return program


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("defectscan", version("defectscan"))
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find where the next bugs will be. Start with `defectscan scan` in a repository."""
