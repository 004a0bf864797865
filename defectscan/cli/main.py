"""The program: finds the command, and turns errors into a message and an exit code."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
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
    # Python gives None for a stream that the caller has closed.
    with open(os.devnull, "w") as nowhere:
        streams = sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
        code = run(sys.argv[1:])
        for stream in streams:
            try:
                stream.flush()
            except OSError:
                # Python flushes again as it exits, and a failure there replaces our exit code.
                os.dup2(nowhere.fileno(), stream.fileno())
    sys.exit(code)


def run(arguments: Sequence[str]) -> int:
    try:
        _require_current_folder()
        _program(arguments)(list(arguments), prog_name="defectscan")
    except SystemExit as stop:
        # typer ends with 1 at a closed pipe and at Ctrl-C in a prompt. Our 1 is a failed gate.
        if isinstance(stop.__context__, BrokenPipeError):
            return 0
        return _INTERRUPTED if isinstance(stop.__context__, typer.Abort) else int(stop.code or 0)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except UserError as error:
        _complain(f"defectscan: {error}")
        return _BAD_INPUT
    except OSError as error:
        # A full disk or a lack of processes is the machine's to mend, and no bug of ours.
        place = f"{error.filename}: " if error.filename else ""
        _complain(f"defectscan: {place}{error.strerror or error}.")
        return _BAD_INPUT
    except Exception:
        import traceback

        _complain(traceback.format_exc())
        _complain("This is a bug in defectscan. Please report it with the lines above.")
        return _BUG
    return 0


def _require_current_folder() -> None:
    try:
        os.getcwd()
    except FileNotFoundError as error:
        raise UserError("The current folder has been deleted. Change to another.") from error


def _complain(message: str) -> None:
    with suppress(OSError):
        print(printable(message, keep="\n"), file=sys.stderr)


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

        typer.echo(f"defectscan {version('defectscan')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find where the next bugs will be. Start with `defectscan scan` in a repository."""
