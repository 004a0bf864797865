"""The way in and out: errors become a message and an exit code."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

from defectscan.errors import UserError, describe_os_error, is_closed_pipe
from defectscan.report.formats.text import printable

_BAD_INPUT, _BUG, _INTERRUPTED = 2, 3, 130
# As in a shell, the exit code after a signal is this plus its number.
_SIGNALLED = 128


def main() -> None:
    # Our matrices are small, and our processes many: a pool of threads in each only slows them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # We make millions of small records and hardly a cycle, so frequent collections only cost time.
    gc.set_threshold(1_000_000, 50, 50)
    _exit_cleanly_at_signals()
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
    gc.freeze()
    sys.exit(code)


def _exit_cleanly_at_signals() -> None:
    """By default these end Python on the spot, which leaves our temporary folders behind."""
    known = (getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP"))
    # Under `nohup`, a hang-up stays ignored.
    numbers = [number for number in known if number and signal.getsignal(number) == signal.SIG_DFL]

    def handle_by(handler: Callable[[int, object], None] | signal.Handlers) -> None:
        for number in numbers:
            signal.signal(number, handler)

    def stop(number: int, frame: object) -> None:
        # `timeout` sends its signal twice, and the second must not break off the cleaning up.
        handle_by(lambda number, frame: None)
        sys.exit(_SIGNALLED + number)

    handle_by(stop)
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=lambda: handle_by(signal.SIG_DFL))


def run(arguments: Sequence[str]) -> int:
    try:
        if list(arguments[:2]) == ["agent", "hook"] and not {"-h", "--help"} & set(arguments):
            return _run_agent_hook(arguments[2:])
        _require_current_folder()
        # Imported here, so that Ctrl-C is quiet while the libraries load too.
        from defectscan.cli.program import dispatch

        return dispatch(arguments)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except UserError as error:
        _complain(f"defectscan: {error}")
        return _BAD_INPUT
    except OSError as error:
        # typer prints the help itself, and knows a closed pipe only as Unix reports it.
        if is_closed_pipe(error) and {"-h", "--help"} & {*arguments}:
            return 0
        _complain(f"defectscan: {describe_os_error(error)}")
        return _BAD_INPUT
    except Exception:
        import traceback

        _complain(traceback.format_exc())
        _complain("This is a bug in defectscan. Please report it with the lines above.")
        return _BUG


def _run_agent_hook(arguments: Sequence[str]) -> int:
    """The hook does without typer, which takes time to load and exits 2 at a wrong argument."""
    from defectscan.agents.hook import run_hook

    # The shell of Windows passes on the `; exit 0` that ends the hook's command.
    return run_hook("".join(arguments[:1]).removesuffix(";").lower())


def _require_current_folder() -> None:
    try:
        os.getcwd()
    except FileNotFoundError as error:
        raise UserError("The current folder has been deleted. Change to another.") from error


def _complain(message: str) -> None:
    with suppress(OSError):
        print(printable(message, keep="\n"), file=sys.stderr)
