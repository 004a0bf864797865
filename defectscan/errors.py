"""The errors that we expect. Any other exception is a bug of ours."""


class UserError(Exception):
    """Bad input or usage. The message names the place, the cause and the way out."""


class UnmeasurableError(Exception):
    """One source file cannot be measured. The message is the reason, and the run goes on."""


class ExhaustedError(UnmeasurableError):
    """Time or memory ran out, so another run may do better, and no cache may remember this."""
