"""Finding the functions that a commit moved, and changed too much for `moves.py` to find them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from defectscan.change.diff.hunks import Hunk, Link, Part, Run
from defectscan.change.likeness import overlap
from defectscan.change.matching import Matcher

_WORD = re.compile(rb"\w+")
# The share of their words that two functions must share, if their names are equal and if not.
_IF_NAMESAKES, _IF_RENAMED = 0.4, 0.7
# With fewer words, any two getters are alike.
_FEWEST_WORDS = 8
_MOST_PAIRS, _MOST_LINES = 5000, 500


class _Unmatched(NamedTuple):
    """A function that only one side of its hunk has, and few of whose lines are linked yet."""

    run: Run
    part: Part
    words: set[bytes]


def link_functions(hunks: Sequence[Hunk]) -> None:
    deleted = [each for old, new in hunks if old.heads for each in _unmatched(old, new)]
    added = [each for old, new in hunks if deleted and new.heads for each in _unmatched(new, old)]
    by_name = defaultdict(list)
    for index, each in enumerate(added):
        by_name[each.part.name].append(index)
    is_small, pairs = len(deleted) * len(added) <= _MOST_PAIRS, []
    for number, was in enumerate(deleted):
        for index in range(len(added)) if is_small else by_name[was.part.name][:20]:
            now = added[index]
            share, is_namesake = overlap(was.words, now.words), was.part.name == now.part.name
            is_distinctive = share >= _IF_RENAMED and len(was.words) >= _FEWEST_WORDS
            if is_distinctive or (is_namesake and share >= _IF_NAMESAKES):
                pairs.append((not is_namesake, -share, number, index))
    matcher = Matcher(range(len(deleted)), range(len(added)))
    matcher.match((number, index) for *_, number, index in sorted(pairs))
    for index, number in matcher.earlier.items():
        _link(deleted[number], added[index])


def words_of(run: Run, part: Part) -> set[bytes]:
    return set(_WORD.findall(b" ".join(run.text[part.start : part.end])))


def _unmatched(run: Run, other: Run) -> list[_Unmatched]:
    in_place = set(other.heads.values())
    return [
        _Unmatched(run, part, words_of(run, part))
        for part in run.parts()
        if part.name and part.name not in in_place and not run.is_matched(part)
        # A lone first line opposite another is a changed signature, whose body stayed in place.
        if part.end - part.start > 1 or not other.heads
    ]


def _link(was: _Unmatched, now: _Unmatched) -> None:
    """Link the two functions' first lines, and their lines that are equal but for a semicolon."""
    old, new = (
        [i for i in range(part.start, part.end) if run.code[i] and i not in run.links][:_MOST_LINES]
        for run, part, _ in (was, now)
    )
    before = [was.run.code[index].rstrip(b";") for index in old]
    after = [now.run.code[index].rstrip(b";") for index in new]
    pairs = [(old[0], new[0], True)] if old and new and before[0] != after[0] else []
    for a, b, size in SequenceMatcher(None, before, after).get_matching_blocks():
        pairs += [(old[a + step], new[b + step], False) for step in range(size)]
    for a, b, is_edit in pairs:
        was.run.links[a] = Link(now.run.file, now.run.start + b, is_edit)
        now.run.links[b] = Link(was.run.file, was.run.start + a, is_edit)
    was.run.matched.add(was.part.start)
    now.run.matched.add(now.part.start)
