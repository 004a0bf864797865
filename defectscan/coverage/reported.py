"""What a report says of one file, in the same shape whatever its format."""

from array import array
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import msgspec

# The files that Istanbul and V8's tools report on.
SCRIPT_SUFFIXES = tuple(".js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte".split())

_numbers = partial(array, "I")


class DamagedReportError(Exception):
    """A report cannot be read. The message goes on from its name: 'is cut off'."""


class ReportedFunction(NamedTuple):
    """Where a function stood when the tests ran."""

    name: str
    line: int
    # Whether `line` is in its head. Some tools give the first line of its body that can run.
    is_head: bool = False
    last_line: int | None = None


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
    functions: list[ReportedFunction] = field(default_factory=list)
    # The module that it belongs to, in a report of several that names files by their package.
    module: str = ""
    # Whether the folders of `name` are a Java package, which need not be those of the file.
    is_packaged: bool = False
    # When the tests ran, in seconds, if the report says so.
    time: float | None = None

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
