"""The rule that tells a change which undoes a fix from one which keeps it. It reads tokens alone.

Each hunk of the fix is found in the change's base and judged there. The verdict weighs the hunks.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Literal

from defectscan.history.verdicts.comparison import TokenDiff, counts, lines_of, positions_on
from defectscan.history.verdicts.fate import Fate, FixHunk, HunkJudge, JudgedHunk
from defectscan.history.verdicts.moves import ChangedCode

FixVerdict = Literal["undone", "partly-undone", "reworked", "kept", "gone"]
UNDONE = ("undone", "partly-undone")


def verdict_of(parts: Sequence[JudgedHunk]) -> FixVerdict:
    """The verdict on a whole fix, from those on its hunks."""
    sizes: Counter[Fate] = Counter()
    for part in parts:
        sizes[part.fate] += part.size
    # What takes the place of one hunk may well do the job of another that is deleted, and where
    # one hunk goes with the code around it, the others are probably no longer needed.
    undone, doubt = sizes["undone"], sizes["reworked"] + sizes["gone"]
    if undone and undone >= sizes["kept"] + 2 * doubt + bool(doubt):
        return "undone"
    matters = [part for part in parts if part.matters_alone]
    if any(not doubt or (part.restored and doubt <= 2 * undone) for part in matters):
        return "partly-undone"
    if "undone" in sizes or "reworked" in sizes:
        return "reworked"
    return "gone" if "gone" in sizes else "kept"


class TouchedFile:
    """One file of a change, in which fixes may stand."""

    def __init__(self, file: TokenDiff, change: ChangedCode) -> None:
        self._file = file
        self._base = file.old
        self._change = change

    @cached_property
    def _without_renames(self) -> TokenDiff:
        return self._file.without_renames()

    @cached_property
    def changed_lines(self) -> set[int]:
        """The base's lines of code that the change does not leave as they are."""
        changed = (at for hunk in self._file.hunks for at in hunk.old)
        return lines_of(self._base, [at for at in changed if counts(self._base[at])])

    def touches(self, wrote: Collection[int], hit: Collection[int]) -> bool:
        """Whether the change edits a fix's lines, or writes where the fix only deleted."""
        if not self.changed_lines.isdisjoint(hit):
            return True
        gaps = set(positions_on(self._base, set(hit).difference(wrote)))
        return any(hunk.new for hunk in self._file.beside(gaps))

    def parts(
        self, fix: TokenDiff, lines: Collection[int], paths: Collection[str]
    ) -> list[JudgedHunk]:
        """`fix` is what a fix did to a file, and `lines` are where it stands in this one's base.

        `paths` are all the change's files in which it stands.
        """
        here, there = positions_on(self._base, lines), [at for h in fix.hunks for at in h.new]
        kept = TokenDiff([fix.new[at] for at in there], [self._base[at] for at in here]).kept()
        standing, whole = {there[old]: here[new] for old, new in kept.items()}, set(here)
        parts = []
        for hunk in fix.hunks:
            added = [at for edit in fix.edits(hunk) for at in edit.new if counts(fix.new[at])]
            essence = [standing[at] for at in added if at in standing]
            place = {standing[at] for at in hunk.new if at in standing} if hunk.new else whole
            if place and 2 * len(essence) >= len(added):
                own = FixHunk(fix, hunk, essence, place, whole, paths)
                parts.append(HunkJudge(own, self._without_renames, self._file, self._change).part())
        # To put a whole file back is worth a warning, whatever its lines hold.
        if all(part.restored for part in parts if part.size):
            return [part._replace(matters_alone=bool(part.restored)) for part in parts]
        return parts
