"""Finding the functions that a commit moved and changed too much for their lines to tell."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from defectscan.change.diff.hunks import Hunk, Link, Part, Run
from defectscan.change.likeness import overlap
from defectscan.change.matching import Matcher

_WORD = re.compile(rb"\w+")
# The share of their words that two functions must have in common, with one name and with two.
_IF_NAMESAKES, _IF_RENAMED = 0.4, 0.7
# With fewer words, any two getters are alike.
_FEWEST_WORDS = 8
_MOST_PAIRS, _MOST_LINES = 5000, 500


class _Loose(NamedTuple):
    """A function that is on one side of its hunk alone, and that few of its lines follow."""

    run: Run
    part: Part
    words: set[bytes]


def link_functions(hunks: Sequence[Hunk]) -> None:
    gone = [each for old, new in hunks if old.heads for each in _loose(old, new)]
    come = [each for old, new in hunks if gone and new.heads for each in _loose(new, old)]
    by_name = defaultdict(list)
    for index, each in enumerate(come):
        by_name[each.part.name].append(index)
    is_small, pairs = len(gone) * len(come) <= _MOST_PAIRS, []
    for number, was in enumerate(gone):
        for index in range(len(come)) if is_small else by_name[was.part.name][:20]:
            now = come[index]
            share, is_namesake = overlap(was.words, now.words), was.part.name == now.part.name
            is_telling = share >= _IF_RENAMED and len(was.words) >= _FEWEST_WORDS
            if is_telling or (is_namesake and share >= _IF_NAMESAKES):
                pairs.append((not is_namesake, -share, number, index))
    matcher = Matcher(range(len(gone)), range(len(come)))
    matcher.match((number, index) for *_, number, index in sorted(pairs))
    for index, number in matcher.earlier.items():
        _link(gone[number], come[index])


def words_of(run: Run, part: Part) -> set[bytes]:
    return set(_WORD.findall(b" ".join(run.text[part.start : part.end])))


def _loose(run: Run, other: Run) -> list[_Loose]:
    in_place = set(other.heads.values())
    return [
        _Loose(run, part, words_of(run, part))
        for part in run.parts()
        if part.name and part.name not in in_place and not run.is_followed(part)
        # A head alone is one that changed, above a body that did not.
        if part.end - part.start > 1 or not other.heads
    ]


def _link(was: _Loose, now: _Loose) -> None:
    """The heads, and then the lines that are equal but for a semicolon."""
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
    was.run.followed.add(was.part.start)
    now.run.followed.add(now.part.start)
