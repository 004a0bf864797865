"""What is too much to measure."""

import time

from defectscan.errors import UnmeasurableError

MAX_BYTES = 10 * 1024 * 1024
MAX_NESTING = 500

TOO_LARGE = f"larger than {MAX_BYTES // (1024 * 1024)} MiB"
TOO_DEEP = f"nested more than {MAX_NESTING} levels deep"


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise UnmeasurableError(TOO_DEEP)


class Allowance:
    """Processor time for another's parser, whose recovery from errors can take any amount.

    It grows in line with the input, and is tens of times what sound code needs.
    """

    def __init__(self, size: int, slowness: int = 1) -> None:
        seconds = 2 + size * slowness * 5e-6
        self._earliest = time.monotonic() + seconds
        self._deadline = time.thread_time() + seconds

    def is_spent(self) -> bool:
        # The processor's clock takes a system call to read, and never runs ahead of the wall's.
        return time.monotonic() > self._earliest and time.thread_time() > self._deadline
