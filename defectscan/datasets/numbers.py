"""Numbers as tables spell them: with a decimal point or a decimal comma, grouped or not."""

import re
from typing import Literal

Mark = Literal[".", ","]

_MISSING = frozenset(["", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none"])
_SPACES = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"


def _spelling(mark: str, groups: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+|\d+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?", re.ASCII)


_SPELLINGS = {".": _spelling(".", "," + _SPACES), ",": _spelling(",", "." + _SPACES)}
_PLAIN = {
    ".": str.maketrans("", "", "," + _SPACES),
    ",": str.maketrans(",", ".", "." + _SPACES),
}


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def read_number(cell: str, mark: Mark) -> float | None:
    """The cell's value if `mark` is the decimal mark, or None if it is then no number."""
    cell = cell.replace("\N{MINUS SIGN}", "-")
    return float(cell.translate(_PLAIN[mark])) if _SPELLINGS[mark].fullmatch(cell) else None


def looks_numeric(cell: str) -> bool:
    return read_number(cell, ".") is not None or read_number(cell, ",") is not None
