"""The rule that tells a change which undoes a fix from one which keeps it. It reads tokens alone.

A fix is judged hunk by hunk. The essence of a hunk is the tokens that the fix added there, as far
as they still stand in the change's base. A hunk is undone if the code from before the fix is back,
or if what the fix inserted is deleted, and the change writes nothing that may do the same job.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple

from defectscan.history.verdicts.comparison import (
    Comparison,
    Hunk,
    counts,
    is_call,
    is_word,
    rows,
    shape,
    texts,
)
from defectscan.history.verdicts.moves import ChangedCode
from defectscan.history.verdicts.old_code import old_code_returns

FixVerdict = Literal["undone", "partly-undone", "reworked", "kept", "gone"]
UNDONE = ("undone", "partly-undone")
# What became of one hunk of a fix. A hunk that the change leaves alone is kept.
Fate = Literal["undone", "reworked", "kept", "gone"]

# A hunk is deleted if it loses this share of its essence, and kept if this share survives.
_DELETED, _SURVIVES = 0.7, 0.8
_VERSION = re.compile(
    r"(?i)version\w* [^\w]{0,8}[<>=] \W{0,3}(?:\d|0x)|version_compare|\bpy[23]\d*\b"
)
# To add or drop one of these changes when code runs, however little else is edited.
_LOGIC = frozenset(
    "if elif else elsif unless while try catch except rescue finally return raise throw break "
    "continue and or not is in && || ! ? ?. ?? < <= > >= == != === !==".split()
)


class Part(NamedTuple):
    """One hunk of a fix, and what the change does to it."""

    fate: Fate
    # In lines of code.
    size: int
    # The rest is for an undone hunk. These are the base's lines that lose the fix's code, and the
    # lines after the change that hold the old code again.
    lost: Sequence[int] = ()
    restored: Sequence[int] = ()
    # The base's line at which the change does it.
    base_line: int = 0
    # Whether it is worth a warning when most of the fix stands. A declaration or a cast is not.
    matters_alone: bool = False


class _Standing(NamedTuple):
    """One hunk of a fix, with the positions of its tokens in the change's base."""

    fix: Comparison
    hunk: Hunk
    essence: list[int]
    # All that stands of the hunk's lines, and of all the fix's lines in this file.
    place: set[int]
    whole: set[int]
    paths: Collection[str]


def verdict_of(parts: Sequence[Part]) -> FixVerdict:
    """The verdict on a whole fix, from those on its hunks."""
    sizes: Counter[Fate] = Counter()
    for part in parts:
        sizes[part.fate] += part.size
    # What takes the place of one hunk may well do the job of another that is deleted, and where
    # one hunk goes with the code around it, the others are probably no longer needed.
    undone, doubt = sizes["undone"], sizes["reworked"] + sizes["gone"]
    if undone >= sizes["kept"] + 2 * doubt + bool(doubt) and undone:
        return "undone"
    matters = [part for part in parts if part.matters_alone]
    if any(not doubt or (part.restored and "gone" not in sizes) for part in matters):
        return "partly-undone"
    if "undone" in sizes or "reworked" in sizes:
        return "reworked"
    return "gone" if "gone" in sizes else "kept"


class TouchedFile:
    """One file of a change, in which fixes may stand."""

    def __init__(self, file: Comparison, change: ChangedCode) -> None:
        self._as_written = file
        self._base = file.old
        self._change = change

    @cached_property
    def _file(self) -> Comparison:
        return self._as_written.without_renames()

    @cached_property
    def changed_lines(self) -> set[int]:
        """The base's lines of code that the change does not leave as they are."""
        changed = (self._base[at] for hunk in self._as_written.hunks for at in hunk.old)
        return {token.line for token in changed if counts(token)}

    def touches(self, wrote: Collection[int], hit: Collection[int]) -> bool:
        """Whether the change edits a fix's lines, or writes where the fix only deleted."""
        if not self.changed_lines.isdisjoint(hit):
            return True
        gaps = set(self._on(set(hit).difference(wrote)))
        return any(hunk.new for hunk in self._as_written.beside(gaps))

    def parts(self, fix: Comparison, lines: Collection[int], paths: Collection[str]) -> list[Part]:
        """`fix` is what a fix did to a file, and `lines` are where it stands in this one's base.

        `paths` are all the change's files in which it stands.
        """
        here, there = self._on(lines), [at for hunk in fix.hunks for at in hunk.new]
        kept = Comparison([fix.new[at] for at in there], [self._base[at] for at in here]).kept()
        standing, whole = {there[old]: here[new] for old, new in kept.items()}, set(here)
        parts = []
        for hunk in fix.hunks:
            added = [at for edit in fix.edits(hunk) for at in edit.new if counts(fix.new[at])]
            essence = [standing[at] for at in added if at in standing]
            place = {standing[at] for at in hunk.new if at in standing} if hunk.new else whole
            if place and 2 * len(essence) >= len(added):
                parts.append(self._part(_Standing(fix, hunk, essence, place, whole, paths)))
        # To put a whole file back is worth a warning, whatever its lines hold.
        if all(part.restored for part in parts if part.size):
            return [part._replace(matters_alone=bool(part.restored)) for part in parts]
        return parts

    def _on(self, lines: Collection[int]) -> list[int]:
        """The tokens on some lines. A line without code stands for the line of code above it."""
        base, line = self._base, attrgetter("line")
        own = {base[max(bisect_right(base, n, key=line) - 1, 0)].line for n in lines if base}
        spans = ((bisect_left(base, n, key=line), bisect_right(base, n, key=line)) for n in own)
        return [at for span in sorted(spans) for at in range(*span)]

    def _part(self, own: _Standing) -> Part:
        base, file = self._base, self._file
        old = own.fix.old
        size = len(
            self._lines(own.essence) or {old[at].line for at in own.hunk.old if counts(old[at])}
        )
        near = file.beside(own.place)
        edits = [edit for hunk in near for edit in file.edits(hunk)]
        went = {at for edit in edits for at in edit.old if counts(base[at])}
        lost = [at for at in own.essence if at in went]
        # To put an old name back may look like a rename, and a rename may hide the old code.
        back = self._old_code(own, file) or self._old_code(own, self._as_written)
        if not (back or lost or self._changes_logic(own, edits)):
            return Part("kept", size)
        missing = lost or [at for at in went & own.place if not back]
        if moved := missing and self._change.moves(file, near, missing, own.whole, bool(back)):
            return Part(moved, size)
        if not (back or lost):
            return Part("reworked", size)
        if not file.new or (lost and self._loses_its_function(lost)):
            # It weighs nothing, since a helper that the fix added goes when the fix is undone.
            return Part("gone", 0)
        hunks = [hunk for hunk in near if any(at in hunk.old for at in lost)]
        fate = "undone" if back else self._without_old_code(own, lost, hunks)
        if fate == "undone" and self._is_obsolete(own, lost):
            fate = "gone"
        if fate != "undone":
            return Part(fate, size)
        if back:
            return self._undone(own, size, lost or own.essence, back)
        return self._undone(own, len(self._lines(lost)), lost, hunks[0])._replace(restored=())

    def _old_code(self, own: _Standing, file: Comparison) -> Hunk | None:
        near = file.beside(own.place)
        if own.essence and not any(at in hunk.old for hunk in near for at in own.essence):
            return None
        return old_code_returns(own.fix, own.hunk, file, near)

    def _changes_logic(self, own: _Standing, edits: Sequence[Hunk]) -> bool:
        """Whether the change adds or drops a condition or a jump, or drops a call, in the fix."""
        old, new = self._base, self._file.new
        return any(
            not _LOGIC.isdisjoint(texts(old, edit.old) + texts(new, edit.new))
            or any(is_call(old, at) for at in edit.old)
            for edit in edits
            if not own.place.isdisjoint(edit.old or {edit.old.start - 1})
            if edit.old or self._is_within_a_line(edit.old.start)
        )

    def _is_within_a_line(self, at: int) -> bool:
        return 0 < at < len(self._base) and self._base[at - 1].line == self._base[at].line

    def _loses_its_function(self, lost: Sequence[int]) -> bool:
        base, hunks = self._base, self._file.hunks
        [(function, _)] = Counter(base[at].function for at in lost).most_common(1)
        went = {at for hunk in hunks for at in hunk.old}
        rest = [t for at, t in enumerate(base) if t.function == function and at not in went]
        came = [self._file.new[at] for hunk in hunks if lost[0] in hunk.old for at in hunk.new]
        return function is not None and not any(map(is_word, [*rest, *came]))

    def _is_obsolete(self, own: _Standing, lost: Sequence[int]) -> bool:
        """Whether the fix tested for a version, or the change removes what the fix was about."""
        names = [at for at in lost if self._base[at].kind == "name"]
        tests_a_version = _VERSION.search(" ".join(texts(self._base, lost)))
        return bool(tests_a_version) or self._change.retires(
            self._file, names, own.whole, own.paths
        )

    def _without_old_code(self, own: _Standing, lost: Sequence[int], hunks: list[Hunk]) -> Fate:
        """What it means that a hunk loses tokens, when the code from before the fix is not back."""
        base, new = self._base, self._file.new
        edits = [edit for hunk in hunks for edit in self._file.edits(hunk)]
        went = {at for edit in edits for at in edit.old if counts(base[at])}
        left = [at for hunk in hunks for at in hunk.old if counts(base[at]) and at not in went]
        deleted, lines = self._lines(went) - self._lines(left), self._lines(lost)
        is_slight = len(lost) <= (1 - _SURVIVES) * len(own.essence) and deleted.isdisjoint(lines)
        if is_slight and not self._changes_logic(own, edits):
            return "kept"
        had = {text for hunk in hunks for text in texts(base, hunk.old)}
        came = [new[at] for edit in edits for at in edit.new if counts(new[at])]
        if any(t.text not in had and (is_word(t) or t.text in _LOGIC) for t in came):
            return "reworked"
        if len(deleted - self._lines(own.place)) > 1:
            return "reworked" if came else "gone"
        if len(lost) < _DELETED * len(own.essence):
            is_check = base[lost[0]].text == "if" and deleted == lines and not came
            return "undone" if is_check else "reworked"
        # Where a fix changed a statement, to delete the statement does not bring the bug back.
        removed = [own.fix.old[at] for edit in own.fix.edits(own.hunk) for at in edit.old]
        if any(map(is_word, removed)) or len(went) > 3 * len(lost):
            return "reworked" if came or left else "gone"
        return "undone" if deleted & lines or (len(went) == len(lost) and not came) else "reworked"

    def _undone(self, own: _Standing, size: int, lost: Sequence[int], where: Hunk) -> Part:
        base, old, new = self._base, own.fix.old, self._file.new
        old_rows = {shape(old, row) for row in rows(old, own.hunk.old)}
        again = [row for row in rows(new, where.new) if shape(new, row) in old_rows]
        restored = [new[row.start].line for row in again if any(counts(new[at]) for at in row)]
        lines = sorted(self._lines(lost))
        told = [*(texts(base, self._on([n])) for n in lines), *(texts(new, row) for row in again)]
        is_inserted = not own.hunk.old
        matters = base[min(lost or own.place)].function is not None and (
            any(_is_a_step(line, is_inserted) for line in told)
            or (is_inserted and all(base[at].kind == "string" for at in lost))
        )
        base_line = base[min(where.old.start, len(base) - 1)].line
        return Part("undone", size, lines, restored, base_line, matters)

    def _lines(self, positions: Collection[int]) -> set[int]:
        return {self._base[at].line for at in positions}


def _is_a_step(line: Sequence[str], is_inserted: bool) -> bool:
    """Whether a line decides something, or is a call that was inserted for its effect."""
    if line[:4] == ("if", "err", "!=", "nil"):
        # In Go this comes and goes with the error that a function returns.
        return False
    is_call = "(" in line and {"=", ":=", "return"}.isdisjoint(line)
    return (is_inserted and is_call) or not _LOGIC.isdisjoint(set(line) - {"return"})
