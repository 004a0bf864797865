"""What is too much to measure."""

from defectscan.errors import UnmeasurableError

MAX_BYTES = 10 * 1024 * 1024
MAX_NESTING = 500

TOO_LARGE = f"larger than {MAX_BYTES // (1024 * 1024)} MiB"
TOO_DEEP = f"nested more than {MAX_NESTING} levels deep"


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise UnmeasurableError(TOO_DEEP)
