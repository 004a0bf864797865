"""Go's profile: `mode: set`, then a `name:line.column,line.column statements count` a block."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import compress

from defectscan.coverage.reported import DamagedReportError, ReportedFile, read_numbers
from defectscan.discovery.trees import Tree
from defectscan.errors import UnmeasurableError

START = re.compile(r"mode: *(?:set|count|atomic)\b")

_NUMBERS = r":\d{1,9}+\.\d++,\d{1,9}+\.\d++ \d++ \d++(?=[ \t]*+$)"
# The blocks of one file. Or what may stand between them: profiles joined by `cat` repeat `mode`.
_PART = re.compile(
    rf"\n(.+){_NUMBERS}(?:\n\1{_NUMBERS})*+|(?:\n|[ \t])[ \t]*$|\nmode:.*", re.MULTILINE
)
_COMMAS = str.maketrans(". ", ",,")
_MODULE = re.compile(rb'^\s*module\s+"?([\w.~/-]+)', re.MULTILINE)
_MAX_MODULE_FILE_BYTES = 1 << 20


def read(pieces: Iterable[str]) -> Iterator[ReportedFile]:
    """Each piece holds whole lines, and starts with a line break."""
    for piece in pieces:
        position = 0
        while position < len(piece):
            part = _PART.match(piece, position)
            if part is None:
                line = piece[position : position + 120].split("\n")[1]
                raise DamagedReportError(f"is cut off or damaged at {line!r}")
            if part[1]:
                yield _entry(part[1], part[0])
            position = part.end()


def _entry(name: str, blocks: str) -> ReportedFile:
    numbers = read_numbers(blocks.replace(f"\n{name}:", ",")[1:].translate(_COMMAS), name)
    firsts, _, lasts, _, statements, counts = (numbers[column::6] for column in range(6))
    entry = ReportedFile(name)
    entry.lines.extend(compress(firsts, statements))
    entry.block_ends.extend(compress(lasts, statements))
    entry.ran.extend(map(bool, compress(counts, statements)))
    return entry


def modules(tree: Tree) -> list[tuple[str, str]]:
    """Each Go module's name, by which a profile names its files, and its folder in the tree."""
    found = []
    for path in tree.paths:
        folder, _, name = path.rpartition("/")
        if name == "go.mod":
            with suppress(UnmeasurableError):
                if module := _MODULE.search(tree.read(path, _MAX_MODULE_FILE_BYTES)):
                    found.append((module[1].decode(), folder))
    return found
