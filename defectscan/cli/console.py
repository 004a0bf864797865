"""Results go to standard output or a file. Progress and warnings go to standard error."""

import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from defectscan.errors import UserError, is_closed_pipe
from defectscan.report.formats.terminal import Screen
from defectscan.report.formats.text import printable
from defectscan.report.registry import render
from defectscan.storage import write_atomically

if TYPE_CHECKING:
    import rich.progress

    from defectscan.records import Progress

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1
_NARROWEST = 40


def screen_for(output: Path | None = None) -> Screen:
    """The width and colours for a table that goes to `output`, or to standard output."""
    if output:
        return Screen()
    width = shutil.get_terminal_size((Screen().width, 24)).columns
    wanted = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    colour = (wanted or bool(os.environ.get("FORCE_COLOR"))) and not os.environ.get("NO_COLOR")
    if colour and sys.platform == "win32":
        import colorama

        # A console of Windows prints the codes of colours as text, until it is told not to.
        colorama.just_fix_windows_console()
    return Screen(max(width, _NARROWEST), colour)


def write(text: str, output: Path | None = None) -> None:
    """A closed pipe is no error, and leaves the exit code as it would have been."""
    data = text.encode(errors="backslashreplace")
    try:
        if output is None:
            _write_to_standard_output(data)
        elif output.exists() and not output.is_file():
            output.write_bytes(data)
        else:
            write_atomically(Path(os.path.realpath(output)), data)
    except OSError as error:
        if not is_closed_pipe(error):
            raise UserError(f"Cannot write {output or 'the output'}: {error.strerror}.") from error


def _write_to_standard_output(data: bytes) -> None:
    # Under PYTHONUNBUFFERED a write that fills the disk stops short, and only the next one fails.
    rest = memoryview(data)
    while rest:
        rest = rest[sys.stdout.buffer.write(rest) :]
    sys.stdout.buffer.flush()


def report(command: str, form: str, result: Any, output: Path | None) -> None:
    """Write a command's result in one of its formats, and then its notes."""
    write(render(command, form, result, screen_for(output)), output)
    warn_all(result.notes)


def warn(message: str) -> None:
    with suppress(OSError):
        print(printable(message), file=sys.stderr)


def warn_all(messages: Iterable[str]) -> None:
    for message in messages:
        warn(message)


@contextmanager
def progress() -> Iterator["Progress"]:
    """A bar on a terminal, once the work has lasted long enough to need one."""
    is_watched = sys.stderr.isatty()
    bar: rich.progress.Progress | None = None
    due = time.monotonic() + _QUIET_SECONDS

    def show(task: str, done: int, total: int) -> None:
        nonlocal bar, due
        if is_watched and time.monotonic() >= due:
            due = time.monotonic() + _REDRAW_SECONDS
            bar = bar or _start_bar()
            words = printable(task)
            bar.update(
                bar.task_ids[0], description=words, completed=done, total=total, refresh=True
            )

    try:
        yield show
    finally:
        if bar:
            bar.stop()


def _start_bar() -> "rich.progress.Progress":
    from rich import progress as bars
    from rich.console import Console

    # No thread redraws it, since a process with threads cannot safely fork its workers.
    bar = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("")
    bar.start()
    return bar
