"""What a report says of one file, in the same shape whatever its format."""

from array import array
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import msgspec

_numbers = partial(array, "I")


class DamagedReportError(Exception):
    """A report cannot be read. The message goes on from its name: 'is cut off'."""


@dataclass(slots=True)
class ReportedFile:
    """Line numbers are kept in arrays, since a large report holds millions."""

    name: str
    # Folders that `name` may start from, as the report gives them.
    roots: tuple[str, ...] = ()
    # The lines that can run, and for each whether it ran.
    lines: "array[int]" = field(default_factory=_numbers)
    ran: bytearray = field(default_factory=bytearray)
    # Go lists blocks. `lines` then holds the first line of each, and this the last.
    block_ends: "array[int]" = field(default_factory=_numbers)
    # The first lines of the functions that tests called, and of those that they did not.
    called: "array[int]" = field(default_factory=_numbers)
    uncalled: "array[int]" = field(default_factory=_numbers)
    # The names of functions, each with a line that lay in it when the tests ran.
    functions: list[tuple[int, str]] = field(default_factory=list)

    def absorb(self, other: "ReportedFile") -> None:
        """A report may list a file many times: once for each test run, class or package."""
        self.lines += other.lines
        self.ran += other.ran
        self.block_ends += other.block_ends
        self.functions += other.functions
        self.called += other.called
        self.uncalled += other.uncalled


def read_numbers(text: str, name: str) -> list[Any]:
    """Numbers with commas between them. A JSON parser reads millions far quicker than `int`."""
    try:
        return msgspec.json.decode(f"[{text}]", type=list)
    except msgspec.DecodeError as error:
        raise DamagedReportError(f"has a wrong number among the lines of {name}") from error
