"""The errors that we expect. Any other exception is a bug of ours."""

import errno
import sys


class UserError(Exception):
    """Bad input or usage. The message names the place, the cause and the way out."""


class CancelledError(Exception):
    """The caller cancelled the question. What had been worked out by then is in the cache."""


class UnmeasurableError(Exception):
    """One source file cannot be measured. The message is the reason, and the run goes on."""


class ExhaustedError(UnmeasurableError):
    """Time or memory ran out, so another run may do better, and no cache may remember this."""


def is_closed_pipe(error: BaseException | None) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument, which names no file."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def describe_os_error(error: OSError) -> str:
    """A full disk or a lack of processes is the machine's to mend, and no bug of ours."""
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}."
