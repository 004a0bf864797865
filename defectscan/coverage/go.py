"""Go's profile: `mode: set`, then a `name:line.column,line.column statements count` a block."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from defectscan.coverage.listing import DamagedReportError, Listing
from defectscan.discovery.trees import Tree
from defectscan.errors import UnmeasurableError

START = re.compile(r"mode: *(?:set|count|atomic)\b")

_BLOCK = re.compile(r"(.+):(\d{1,9})\.\d+,(\d{1,9})\.\d+ (\d+) (\d+)")
_MODULE = re.compile(rb'^\s*module\s+"?([\w.~/-]+)', re.MULTILINE)
_MAX_MODULE_FILE_BYTES = 1 << 20


def read(pieces: Iterable[str]) -> Iterator[Listing]:
    """Each piece holds whole lines."""
    for piece in pieces:
        listings: dict[str, Listing] = {}
        for line in filter(None, map(str.strip, piece.split("\n"))):
            if block := _BLOCK.fullmatch(line):
                name, first, last, statements, count = block.groups()
                if name not in listings:
                    listings[name] = Listing(name, has_blocks=True)
                if statements != "0":
                    lines = listings[name].missed if count == "0" else listings[name].ran
                    lines.extend((int(first), int(last)))
            # Profiles that were joined with `cat` repeat their first line.
            elif not START.match(line):
                raise DamagedReportError(f"is cut off or damaged at {line[:120]!r}")
        yield from listings.values()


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
