"""What a change does to one hunk of a fix.

The essence of a hunk is the tokens that the fix added there, as far as they still stand in the
change's base. A hunk is undone if the code from before the fix is back, or if what the fix
inserted is deleted, and the change writes nothing that may do the same job.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from defectscan.history.verdicts.comparison import (
    Code,
    TokenDiff,
    TokenHunk,
    counts,
    is_call,
    is_variable,
    is_word,
    lines_of,
    positions_on,
    rows,
    starts_row,
    texts,
)
from defectscan.history.verdicts.moves import ChangedCode
from defectscan.history.verdicts.old_code import old_code_returns

# A hunk that the change leaves alone is kept.
Fate = Literal["undone", "reworked", "kept", "gone"]

# A hunk is deleted if it loses this share of its essence, and kept if this share survives.
_DELETED, _SURVIVES = 0.7, 0.8
_VERSION_TEST = re.compile(
    r"(?i)version\w* (?:\W{0,8}[<>=] \W{0,3}\d|.{0,20}\d\.\d)|version_compare|\bpy[23]\d*\b"
)
# To add or drop one of these changes when code runs, however little else is edited.
_LOGIC = frozenset(
    "if elif else elsif unless while try catch except rescue finally return raise throw break "
    "continue and or not is in && || ! ? ?. ?? < <= > >= == != === !==".split()
)


class JudgedHunk(NamedTuple):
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


class FixHunk(NamedTuple):
    """One hunk of a fix, with the positions of its tokens in one file of the change's base."""

    fix: TokenDiff
    hunk: TokenHunk
    essence: list[int]
    # All that stands of the hunk's lines, and of all the fix's lines in this file.
    place: set[int]
    whole: set[int]
    # All the change's files in which the fix stands.
    paths: Collection[str]


class HunkJudge:
    def __init__(
        self, own: FixHunk, file: TokenDiff, as_written: TokenDiff, change: ChangedCode
    ) -> None:
        """`as_written` is the change to the hunk's file, and `file` the same without renames."""
        self._own, self._change = own, change
        self._file, self._as_written = file, as_written
        self._base, self._new = file.old, file.new
        self._near = file.beside(own.place)
        self._edits = self._edits_of(self._near)
        went = self._went(self._edits)
        # The tokens of the essence that the change takes out, and all those of the hunk's lines.
        self._lost = [at for at in own.essence if at in went]
        self._edited = went & own.place
        self._losing = [hunk for hunk in self._near if any(at in hunk.old for at in self._lost)]

    def part(self) -> JudgedHunk:
        own, lost = self._own, self._lost
        removed = [at for at in own.hunk.old if counts(own.fix.old[at])]
        size = len(lines_of(self._base, own.essence) or lines_of(own.fix.old, removed))
        # To put an old name back may look like a rename, and a rename may hide the old code.
        back = self._old_code(self._file) or self._old_code(self._as_written)
        if not (back or lost or self._changes_logic(self._edits)):
            return JudgedHunk("kept", size)
        if missing := lost if lost or back else list(self._edited):
            moved = self._change.moves(self._file, self._near, missing, own.whole, bool(back))
            if moved:
                return JudgedHunk(moved, size)
        if not (back or lost):
            return JudgedHunk("reworked", size)
        if not self._new or self._loses_its_function():
            # It weighs nothing, since a helper that the fix added goes when the fix is undone.
            return JudgedHunk("gone", 0)
        fate = "undone" if back else self._fate_without_old_code()
        if fate != "undone":
            return JudgedHunk(fate, size)
        if self._is_a_declaration():
            return JudgedHunk("gone", 0)
        if self._is_obsolete():
            return JudgedHunk("gone", size)
        if self._may_be_replaced():
            return JudgedHunk("reworked", size)
        if back:
            return self._undone(size, back)
        return self._undone(len(lines_of(self._base, lost)), self._losing[0])._replace(restored=())

    def _edits_of(self, hunks: Sequence[TokenHunk]) -> list[TokenHunk]:
        return [edit for hunk in hunks for edit in self._file.edits(hunk)]

    def _went(self, edits: Sequence[TokenHunk]) -> set[int]:
        return {at for edit in edits for at in edit.old if counts(self._base[at])}

    def _old_code(self, file: TokenDiff) -> TokenHunk | None:
        own = self._own
        near = file.beside(own.place)
        if own.essence and not any(at in hunk.old for hunk in near for at in own.essence):
            return None
        if not (own.essence or any(is_word(own.fix.old[at]) for at in own.hunk.old)):
            return None
        return old_code_returns(own.fix, own.hunk, file, near)

    def _changes_logic(self, edits: Sequence[TokenHunk]) -> bool:
        """Whether they add or drop a condition or a jump, or drop a call, in the hunk's lines."""
        old, new = self._base, self._new
        return any(
            not _LOGIC.isdisjoint(texts(old, edit.old) + texts(new, edit.new))
            or any(is_call(old, at) for at in edit.old)
            for edit in edits
            if not self._own.place.isdisjoint(edit.old or {edit.old.start - 1})
            if edit.old or not starts_row(old, edit.old.start)
        )

    def _loses_its_function(self) -> bool:
        base, hunks, lost = self._base, self._file.hunks, self._lost
        if not lost:
            return False
        [(function, _)] = Counter(base[at].function for at in lost).most_common(1)
        went = {at for hunk in hunks for at in hunk.old}
        rest = [t for at, t in enumerate(base) if t.function == function and at not in went]
        came = [self._new[at] for at in self._losing[0].new]
        return function is not None and not any(map(is_word, [*rest, *came]))

    def _is_obsolete(self) -> bool:
        """Whether the fix tested for a version, or the change removes what the fix was about."""
        if _VERSION_TEST.search(" ".join(texts(self._base, self._lost))):
            return True
        names = [at for at in self._lost if self._base[at].kind == "name"]
        return self._change.retires(self._file, names, self._own.whole, self._own.paths)

    def _is_a_declaration(self) -> bool:
        """Whether the lost code only declared something outside functions, which is now unused."""
        base, lost = self._base, self._lost
        if not lost or self._own.hunk.old or base[lost[0]].function is not None:
            return False
        names = {base[at].text for at in lost if base[at].kind != "string" and is_word(base[at])}
        is_unused = not names.issubset(token.text for token in self._new)
        return is_unused and _LOGIC.isdisjoint(texts(base, lost))

    def _may_be_replaced(self) -> bool:
        """Whether other new code in the file may do the job of the lost code."""
        base, new, hunks = self._base, self._new, self._file.hunks
        if not self._near:
            return False
        versions = base, self._own.fix.old
        known = {texts(code, row) for code in versions for row in rows(code, range(len(code)))}
        written = [row for h in hunks for row in rows(new, h.new) if texts(new, row) not in known]
        function = new[min(self._near[0].new.start, len(new) - 1)].function
        nearby = [row for row in written if new[row.start].function == function]
        calls = {new[at].text for row in nearby for at in row if is_call(new, at)}
        calls_a_new_helper = len(written) > 2 and not calls.issubset(t.text for t in base)
        had = Counter(text for hunk in hunks for text in texts(base, hunk.old))
        novel = [r for r in nearby if any(is_word(new[at]) and new[at].text not in had for at in r)]
        if len(novel) > 1 or calls_a_new_helper:
            return True
        # Calls, members and strings say what the lost code did. Its variables are everywhere.
        words = {base[at].text for at in self._lost if _is_telling(base, at)}
        came = Counter(text for row in written for text in texts(new, row))
        return not words.isdisjoint(came - (had - Counter(texts(base, self._lost))))

    def _fate_without_old_code(self) -> Fate:
        base, own, lost = self._base, self._own, self._lost
        edits = self._edits_of(self._losing)
        went = self._went(edits)
        had = [at for hunk in self._losing for at in hunk.old]
        left = [at for at in had if counts(base[at]) and at not in went]
        came = any(counts(self._new[at]) for edit in edits for at in edit.new)
        # The lines that go as a whole, and those that lose some of the essence.
        deleted, lines = lines_of(base, went) - lines_of(base, left), lines_of(base, lost)
        is_slight = len(lost) <= (1 - _SURVIVES) * len(own.essence) and deleted.isdisjoint(lines)
        if is_slight and not self._changes_logic(edits):
            return "kept"
        if came:
            return "reworked"
        if len(deleted - lines_of(base, own.place)) > 1:
            return "gone"
        if len(lost) < _DELETED * len(own.essence):
            is_check = base[lost[0]].text == "if" and deleted == lines
            return "undone" if is_check else "reworked"
        # Where a fix changed a statement, to delete the statement does not bring the bug back.
        removed = [own.fix.old[at] for edit in own.fix.edits(own.hunk) for at in edit.old]
        if any(map(is_word, removed)) or len(went) > 3 * len(lost):
            return "reworked" if left else "gone"
        return "undone" if deleted & lines or len(went) == len(lost) else "reworked"

    def _undone(self, size: int, where: TokenHunk) -> JudgedHunk:
        base, new, own = self._base, self._new, self._own
        old_rows = {texts(own.fix.old, row) for row in rows(own.fix.old, own.hunk.old)}
        versions = new, self._as_written.new
        again = [r for r in rows(new, where.new) if any(texts(v, r) in old_rows for v in versions)]
        restored = [new[row.start].line for row in again if any(counts(new[at]) for at in row)]
        lost = self._lost or own.essence
        lines = sorted(lines_of(base, lost))
        told = [texts(base, positions_on(base, [n])) for n in lines] + [
            texts(new, r) for r in again
        ]
        is_inserted = not own.hunk.old
        matters = base[min(lost or own.place)].function is not None and (
            any(_is_a_step(line, is_inserted) for line in told)
            or (is_inserted and all(base[at].kind == "string" for at in lost))
        )
        base_line = base[min(where.old.start, len(base) - 1)].line
        return JudgedHunk("undone", size, lines, restored, base_line, matters)


def _is_telling(code: Code, at: int) -> bool:
    return is_word(code[at]) and not is_variable(code, at) and len(code[at].text) > 3


def _is_a_step(line: Sequence[str], is_inserted: bool) -> bool:
    """Whether a line decides something, or is a call that was inserted for its effect."""
    if line[:4] == ("if", "err", "!=", "nil"):
        # In Go this comes and goes with the error that a function returns.
        return False
    is_bare_call = "(" in line and {"=", ":=", "return"}.isdisjoint(line)
    return (is_inserted and is_bare_call) or not _LOGIC.isdisjoint(set(line) - {"return"})
