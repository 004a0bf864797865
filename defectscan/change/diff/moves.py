"""Finding the deleted lines that the same commit added again, in any of its files."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from defectscan.change.diff.hunks import Hunk, Link, Run, is_trivial, strings

# Less code than this may be equal by chance, unless it starts a function.
_FEWEST_LINES, _FEWEST_BYTES = 3, 40
# A line that a commit deleted in more places than this says nothing of where it went.
_MOST_PLACES = 20


class _Lines(NamedTuple):
    """One side's lines of code in a row, with each one's hunk and its index there."""

    code: list[bytes]
    hunk: list[int]
    at: list[int]


class _Stretch(NamedTuple):
    old: int
    new: int
    size: int


def link_moves(hunks: Sequence[Hunk]) -> None:
    common = {code for hunk in hunks for code in hunk.old.code}
    common.discard(b"")
    common.intersection_update(code for hunk in hunks for code in hunk.new.code)
    if all(map(is_trivial, common)):
        return
    old, new = (_lines([hunk[side] for hunk in hunks], common) for side in (0, 1))
    matches = list(_matches(old, new, common))
    # The pairs of hunks between which code surely moved, and the files that a function left.
    joined, with_functions = set(), set()
    for match in matches:
        ends = old.hunk[match.old], new.hunk[match.new]
        source = hunks[ends[0]].old
        has_head = any(at in source.heads for at in old.at[match.old : match.old + match.size])
        if ends[0] == ends[1] or _is_distinctive(
            old.code[match.old : match.old + match.size], has_head
        ):
            joined.add(ends)
        if has_head and ends[0] != ends[1]:
            with_functions.add(source.file)
    # When similar functions swap places, git keeps the lines that they share, so the others seem to
    # move in scraps. Those count as moved if the commit added exactly the lines that it deleted.
    is_shuffle = bool(with_functions) and _all_code(hunks, 0) == _all_code(hunks, 1)
    reached = -1
    for match in sorted(matches):
        ends = old.hunk[match.old], new.hunk[match.new]
        if is_shuffle or ends in joined:
            source, target = hunks[ends[0]].old, hunks[ends[1]].new
            # Statements that change their order within a file are an edit, not just a move.
            if ends[0] == ends[1]:
                is_reordered, reached = match.new < reached and not source.heads, match.new
            else:
                is_reordered = source.file == target.file not in with_functions
            for step in range(match.size):
                was, now = old.at[match.old + step], new.at[match.new + step]
                is_edit = is_reordered or (
                    b'"' in source.code[was]
                    and strings(source.text[was]) != strings(target.text[now])
                )
                source.links[was] = Link(target.file, target.start + now, is_edit)
                target.links[now] = Link(source.file, source.start + was, is_edit)


def _lines(runs: Sequence[Run], common: set[bytes]) -> _Lines:
    lines = _Lines([], [], [])
    for number, run in enumerate(runs):
        if not common.isdisjoint(run.code):
            indices = [index for index, code in enumerate(run.code) if code]
            lines.code.extend(filter(None, run.code))
            lines.hunk.extend([number] * len(indices))
            lines.at.extend(indices)
    return lines


def _matches(old: _Lines, new: _Lines, common: set[bytes]) -> Iterator[_Stretch]:
    """Stretches of equal lines, each line in one at most. The rarest lines are matched first."""
    places = defaultdict(list)
    for position, code in enumerate(old.code):
        if code in common and not is_trivial(code):
            places[code].append(position)
    uses = Counter(new.code)
    anchors = [position for position, code in enumerate(new.code) if code in places]
    anchors.sort(key=lambda at: len(places[new.code[at]]) + uses[new.code[at]])
    old_free, new_free = [True] * len(old.code), [True] * len(new.code)

    def reach(was: int, now: int, step: int) -> int:
        a, b = was + step, now + step
        while (
            0 <= a < len(old_free)
            and 0 <= b < len(new_free)
            and old.code[a] == new.code[b]
            and old_free[a]
            and new_free[b]
            and old.hunk[a] == old.hunk[was]
            and new.hunk[b] == new.hunk[now]
        ):
            a, b = a + step, b + step
        return abs(a - was) - 1

    for now in anchors:
        if not new_free[now]:
            continue
        best, rank = None, (0, False)
        candidates = places[new.code[now]]
        while candidates and not old_free[candidates[0]]:
            del candidates[0]
        for was in candidates[:_MOST_PLACES]:
            if old_free[was]:
                back = reach(was, now, -1)
                found = _Stretch(was - back, now - back, back + 1 + reach(was, now, 1))
                if (own := (found.size, old.hunk[was] == new.hunk[now])) > rank:
                    best, rank = found, own
        if best:
            old_free[best.old : best.old + best.size] = [False] * best.size
            new_free[best.new : best.new + best.size] = [False] * best.size
            yield best


def _is_distinctive(code: Sequence[bytes], has_head: bool) -> bool:
    lines = [line for line in code if not is_trivial(line)]
    size = sum(map(len, lines))
    if has_head:
        return len(lines) > 1 or size >= _FEWEST_BYTES or lines[0].endswith((b"}", b";"))
    return len(lines) >= _FEWEST_LINES and size >= _FEWEST_BYTES


def _all_code(hunks: Sequence[Hunk], side: int) -> Counter[bytes]:
    return Counter(code for hunk in hunks for code in hunk[side].code if code)
