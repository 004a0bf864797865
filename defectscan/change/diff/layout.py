"""Finding the hunks that only lay code out anew, or only raise a version number."""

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
# Parentheses before an operator group a part of an expression, so no formatter added them.
_GROUP_END = re.compile(rb"\)[-+*/%&|^<>=!?.\[]")
# The definition of a version number, at a file's top level or in a class. The group is its name.
# An indented name in lower case is a local variable, and a lowest or highest version is a limit.
_VERSION = re.compile(
    rb"""(?ix) [-+] (?: \t | \ {1,4} (?=[^=]{0,50}(?-i:V|__version)) )?+ (?!\s)
    (?! self|this|return|if|el|case|assert | [^=]{0,90}(?::=|(?<![a-z])(?:min(?!or)|max|requir)) )
    ( [\w\ \t\#*&:]{0,50} (?:(?<![a-z])version|(?-i:Version)) [\w\ \t&:\[\]]{0,40}? )
    [\ \t]*+ =?+ [\ \t]*+
    (?: ["']v?\d+\.\d[\w.+-]*["'] | \(\d+,[\w,"'\ ]+\) | (?<![a-z_=])(?<!=\ )(?:0x)?\d+ )
    (?:\.freeze)?;?\s*"""
)
# If more hunks of a file than this are only layout, a formatter ran, and no new indent is an edit.
_MOST_INDENT_EDITS = 5


def link_layout(hunks: Sequence[Hunk], syntax: Syntax) -> list[Hunk]:
    """Link the lines of one file's hunks that hold the same code as before. Gives the others."""
    others: list[Hunk] = []
    same: list[Hunk] = []
    for hunk in hunks:
        (same if _is_same_code(*hunk, syntax) else others).append(hunk)
    for hunk in same:
        may_be_edit = syntax.notation.indents_matter and len(same) <= _MOST_INDENT_EDITS
        link_lines(hunk, is_edit=may_be_edit and _is_shifted(*hunk))
    return others


def link_lines(hunk: Hunk, is_edit: bool) -> None:
    """Note that the two sides of a hunk are the same lines. Both must have some code."""
    _link(hunk.old, hunk.new, is_edit)
    _link(hunk.new, hunk.old, is_edit)


def only_raises_a_version(hunks: Sequence[Hunk]) -> bool:
    """Whether all that one file's hunks change is the value of a constant such as `VERSION`."""
    for hunk in hunks:
        if not (hunk.old.written and _VERSION.fullmatch(hunk.old.written[0])):
            return False
        old, new = ([_VERSION.fullmatch(line) for line in run.written] for run in hunk)
        if not (all(old) and all(new) and any(hunk.old.code) and any(hunk.new.code)):
            return False
        if [found[1] for found in old if found] != [found[1] for found in new if found]:
            return False
    return bool(hunks)


def _is_same_code(old: Run, new: Run, syntax: Syntax) -> bool:
    bare = b"".join(old.code).translate(None, _PUNCTUATION)
    if not bare or bare != b"".join(new.code).translate(None, _PUNCTUATION):
        return False
    before, after = (list(filter(None, run.code)) for run in (old, new))
    is_wrapped = len(before) != len(after)
    if _plain(before, is_wrapped, syntax) != _plain(after, is_wrapped, syntax):
        return False
    if is_wrapped:
        return len(_GROUP_END.findall(b"".join(before))) == len(_GROUP_END.findall(b"".join(after)))
    return strings(b"\n".join(old.text)) == strings(b"\n".join(new.text))


def _plain(lines: Sequence[bytes], is_wrapped: bool, syntax: Syntax) -> bytes:
    """The code without meaningless punctuation, such as the parentheses of a wrapped line."""
    if not syntax.notation.semicolons_matter:
        lines = [line.removesuffix(b";") for line in lines]
    if is_wrapped:
        return _SPARE_COMMA.sub(b"", b"".join(lines)).translate(None, b"()\\")
    # Here a comma is spare only at the end of a line: `(x,)` is not `(x)`.
    code = _LAST_COMMA.sub(b"", b"\n".join(lines)).replace(b"\n", b"")
    if syntax.notation.indents_matter:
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
    # Several lines that go from two spaces to four, or back, only get another width of indent.
    is_rescaled = {before[0], after[0]} == {2, 4} and len(before) > 1
    is_whole = code.count(b"(") == code.count(b")")
    return len(shifts) == 1 and shifts != {0} and is_whole and not is_rescaled


def _link(run: Run, other: Run, is_edit: bool) -> None:
    """Link each line to the line of the other run that holds its first character."""
    ends = list(accumulate(len(code.translate(None, _PUNCTUATION)) for code in other.code))
    last = max(index for index, code in enumerate(other.code) if code)
    offset = 0
    for index, code in enumerate(run.code):
        if code:
            line = other.start + min(bisect_right(ends, offset), last)
            run.links[index] = Link(other.file, line, is_edit)
            offset += len(code.translate(None, _PUNCTUATION))
