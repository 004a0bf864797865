"""What a report says of one file, in the same shape whatever its format."""

from array import array
from dataclasses import dataclass, field
from functools import partial

_numbers = partial(array, "I")


class DamagedReportError(Exception):
    """A report cannot be read. The message goes on from its name: 'is cut off'."""


@dataclass(slots=True)
class Listing:
    """Line numbers are kept in arrays, since a large report holds millions."""

    name: str
    # Folders that `name` may start from, as the report gives them.
    roots: tuple[str, ...] = ()
    # Go lists blocks. `ran` and `missed` then hold each block's first line and last line in turn.
    has_blocks: bool = False
    ran: "array[int]" = field(default_factory=_numbers)
    missed: "array[int]" = field(default_factory=_numbers)
    # The first lines of the functions that tests called, and of those that they did not.
    called: "array[int]" = field(default_factory=_numbers)
    uncalled: "array[int]" = field(default_factory=_numbers)

    def absorb(self, other: "Listing") -> None:
        """A report may list a file many times: once for each test run, class or package."""
        self.ran += other.ran
        self.missed += other.missed
        self.called += other.called
        self.uncalled += other.uncalled
