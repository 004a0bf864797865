"""Finding the hunks that only lay code out anew."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from defectscan.change.diff.hunks import Hunk, Link, Run, strings
from defectscan.change.diff.syntax import Syntax

# What a formatter adds and drops.
_PUNCTUATION = b",;()\\"
_SPARE_COMMA = re.compile(rb",(?=[)\]}]|$)")
_LAST_COMMA = re.compile(rb",(?=\n[)\]}]|\Z)")
_WHOLE_CONDITION = re.compile(rb"(if|while)\(([^()]*)\):")
_LONE_PARAMETER = re.compile(rb"\((\w+)\)(?==>)")
# A formatter changes the indents of a whole file, and a fix those of a few blocks.
_MOST_INDENT_EDITS = 5


def link_layout(hunks: Sequence[Hunk], syntax: Syntax) -> list[Hunk]:
    """Link the lines of one file's hunks that hold the same code as before. Gives the others."""
    others: list[Hunk] = []
    same: list[Hunk] = []
    for hunk in hunks:
        (same if _is_same_code(*hunk, syntax) else others).append(hunk)
    for old, new in same:
        is_edit = (
            syntax.indents_matter and len(same) <= _MOST_INDENT_EDITS and _is_shifted(old, new)
        )
        _link(old, new, is_edit)
        _link(new, old, is_edit)
    return others


def _is_same_code(old: Run, new: Run, syntax: Syntax) -> bool:
    bare = b"".join(old.code).translate(None, _PUNCTUATION)
    if not bare or bare != b"".join(new.code).translate(None, _PUNCTUATION):
        return False
    before, after = (list(filter(None, run.code)) for run in (old, new))
    is_wrapped = len(before) != len(after)
    if _plain(before, is_wrapped, syntax) != _plain(after, is_wrapped, syntax):
        return False
    return is_wrapped or strings(b"\n".join(old.text)) == strings(b"\n".join(new.text))


def _plain(lines: Sequence[bytes], is_wrapped: bool, syntax: Syntax) -> bytes:
    """Without the punctuation that means nothing. Wrapping a line can take parentheses."""
    if not syntax.semicolons_matter:
        lines = [line.removesuffix(b";") for line in lines]
    if is_wrapped:
        return _SPARE_COMMA.sub(b"", b"".join(lines)).translate(None, b"()\\")
    # Here a comma is spare only at the end of a line: `(x,)` is not `(x)`.
    code = _LAST_COMMA.sub(b"", b"\n".join(lines)).replace(b"\n", b"")
    if syntax.indents_matter:
        code = _WHOLE_CONDITION.sub(rb"\1\2:", code)
    return _LONE_PARAMETER.sub(rb"\1", code)


def _is_shifted(old: Run, new: Run) -> bool:
    """Whether whole statements went into a block or came out of one."""
    before, after = (
        [run.indent(i) for i, code in enumerate(run.code) if code] for run in (old, new)
    )
    code = b"".join(old.code)
    if old.heads or len(before) != len(after) or code.endswith(b","):
        return False
    shifts = {now - was for was, now in zip(before, after, strict=True)}
    # From two spaces to four, or back, is another width of the same indent.
    is_rescaled = {before[0], after[0]} == {2, 4}
    is_whole = code.count(b"(") == code.count(b")")
    return len(shifts) == 1 and shifts != {0} and is_whole and not is_rescaled


def _link(run: Run, other: Run, is_edit: bool) -> None:
    """Each line goes to the one that holds its first character."""
    ends = list(accumulate(len(code.translate(None, _PUNCTUATION)) for code in other.code))
    last = max(index for index, code in enumerate(other.code) if code)
    offset = 0
    for index, code in enumerate(run.code):
        if code:
            line = other.start + min(bisect_right(ends, offset), last)
            run.links[index] = Link(other.file, line, is_edit)
            offset += len(code.translate(None, _PUNCTUATION))
