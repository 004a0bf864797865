"""Finding the hunks that only lay code out anew."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from defectscan.history.diff.hunks import Hunk, Link, Run, strings

_SPARE_COMMA = re.compile(rb",(?=[)\]}]|$)")
# A formatter changes the indents of a whole file, and a fix those of a block or two.
_MOST_INDENT_EDITS = 2


def link_layout(hunks: Sequence[Hunk], indents_matter: bool) -> list[Hunk]:
    """Link the lines of one file's hunks that hold the same code as before. Gives the others."""
    others: list[Hunk] = []
    same: list[Hunk] = []
    for hunk in hunks:
        (same if _is_same_code(*hunk) else others).append(hunk)
    shifted = [hunk for hunk in same if indents_matter and _is_shifted(*hunk)]
    for hunk in same:
        is_edit = len(same) <= _MOST_INDENT_EDITS and hunk in shifted
        _link(hunk.old, hunk.new, is_edit)
        _link(hunk.new, hunk.old, is_edit)
    return others


def _is_same_code(old: Run, new: Run) -> bool:
    before, after = b"".join(old.code), b"".join(new.code)
    if not before or not after:
        return False
    if before != after:
        # A formatter adds and drops these, and parentheses too where it wraps a line.
        spare = b",;" if len(old.code) == len(new.code) else b",;()\\"
        if before.translate(None, b",;()\\") != after.translate(None, b",;()\\"):
            return False
        before, after = (_SPARE_COMMA.sub(b"", each) for each in (before, after))
        if before.translate(None, spare[1:]) != after.translate(None, spare[1:]):
            return False
    return len(old.code) != len(new.code) or strings(b"\n".join(old.text)) == strings(
        b"\n".join(new.text)
    )


def _is_shifted(old: Run, new: Run) -> bool:
    """Whether whole statements went into a block or came out of one."""
    lines = [index for index, code in enumerate(old.code) if code]
    if old.heads or old.code != new.code or old.code[lines[-1]].endswith(b","):
        return False
    code = b"".join(old.code)
    shifts = {new.indent(index) - old.indent(index) for index in lines}
    return len(shifts) == 1 and shifts != {0} and code.count(b"(") == code.count(b")")


def _link(run: Run, other: Run, is_edit: bool) -> None:
    """Each line goes to the one that holds its first character."""
    ends = list(accumulate(len(code.translate(None, b",;()\\")) for code in other.code))
    last = max(index for index, code in enumerate(other.code) if code)
    offset = 0
    for index, code in enumerate(run.code):
        if code:
            line = other.start + min(bisect_right(ends, offset), last)
            run.links[index] = Link(other.file, line, is_edit)
            offset += len(code.translate(None, b",;()\\"))
