"""IPython's own syntax, taken out of a cell so that what is left is Python."""

import re
from typing import NamedTuple

from defectscan.metrics.languages import language_of

# IPython's own lines: `%magic`, `!shell`, `name = !shell` and `name?`.
_MAGIC = re.compile(r"(\s*+)(?:(?:[\w, ]++=\s*+)?(?:%[A-Za-z]|!(?!=))|\?|[\w.]++\?+\s*$)")
_TIMED = re.compile(r"^(\s*+)%time(?:it)?\s++(?![-%!])")
_CELL_MAGIC = re.compile(r"\s*+%%(\w{1,30})(.*)")
_RUN_PYTHON = frozenset(
    "time timeit capture prun debug memit mprun snakeviz px ipytest local pyspark python python2 "
    "python3 pypy".split()
)
_HOLD_NO_CODE = frozenset("markdown md latex html HTML svg SVG configure".split())
_WRITE_A_FILE = frozenset(("writefile", "file"))
_PIECE = re.compile(r"""\\.|\"\"\"|'''|["'#()\[\]{}]""")


class Cell(NamedTuple):
    lines: list[str]
    # Why it is not wholly read, if it is not.
    doubt: str | None = None


def as_python(lines: list[str]) -> Cell:
    """The cell's Python, line for line."""
    magic = _CELL_MAGIC.match(next((line for line in lines if line.strip()), ""))
    if magic is None or magic[1] in _RUN_PYTHON:
        return _without_magics(lines)
    holds_code = magic[1] not in _HOLD_NO_CODE
    if magic[1] in _WRITE_A_FILE:
        language = language_of(magic[2].strip().strip("'\""))
        if language and language.dialect == "python":
            return _without_magics(lines)
        holds_code = language is not None
    return Cell([""] * len(lines), f"a cell under %%{magic[1]} is not read" if holds_code else None)


def _without_magics(lines: list[str]) -> Cell:
    """A magic starts a statement. In a string or in brackets, the same text is Python's."""
    kept = []
    quote, depth = "", 0
    continues_magic = continues_code = False
    for line in lines:
        if continues_magic:
            kept.append("")
            continues_magic = line.endswith("\\")
            continue
        if not (quote or depth or continues_code):
            line = "" if _CELL_MAGIC.match(line) else _TIMED.sub(r"\1", line)
            if magic := _MAGIC.match(line):
                kept.append(f"{magic[1]}pass")
                continues_magic = line.endswith("\\")
                continue
        kept.append(line)
        quote, depth, continues_code = _left_open(line, quote, depth)
    if len(quote) == 3:
        # Each cell runs alone, so its string must not swallow the later ones.
        kept[-1] += f" {quote}"
        return Cell(kept, "a string is never closed")
    return Cell(kept)


def _left_open(line: str, quote: str, depth: int) -> tuple[str, int, bool]:
    """The quote and the number of brackets that are open after a line, and whether it goes on."""
    for piece in _PIECE.findall(line):
        if quote:
            quote = "" if piece.startswith(quote) else quote
        elif piece == "#":
            return "", depth, False
        elif piece[0] in "\"'":
            quote = piece
        else:
            depth = max(0, depth + (piece in "([{") - (piece in ")]}"))
    goes_on = line.endswith("\\")
    return quote if len(quote) == 3 or goes_on else "", depth, goes_on
