"""What the rest of a change says of code that one place loses: it moved, or is no longer needed."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from defectscan.history.verdicts.comparison import (
    Code,
    TokenDiff,
    TokenHunk,
    adjoins,
    counts,
    is_member,
    is_word,
    rows,
    shape,
    texts,
)


class _Insertion(NamedTuple):
    """What one hunk of a change writes."""

    # The file's base, which is one object however the file is compared.
    base: Code
    old: range
    # Its tokens as one text, and the same with the variables blanked out.
    text: str
    shape: str
    # The tokens of which it has more than the lines that it replaces.
    gained: set[str]


class ChangedCode:
    """All the files of one change."""

    def __init__(self, paths: Collection[str], compare: Callable[[str], TokenDiff]) -> None:
        """The files that hold no fix are compared only if a fix loses code."""
        self._paths = paths
        self._compare = compare

    @cached_property
    def _insertions(self) -> list[_Insertion]:
        files = map(self._compare, self._paths)
        return [_insertion(file, hunk) for file in files for hunk in file.hunks if hunk.new]

    def moves(
        self,
        file: TokenDiff,
        near: Sequence[TokenHunk],
        lost: Sequence[int],
        fix: set[int],
        is_back: bool,
    ) -> Literal["kept", "reworked"] | None:
        """Whether the `lost` tokens of the hunks `near` are written anew: as they were, or nearly.

        `fix` has the positions of all the fix's tokens. `is_back` says that the old code is back.
        """
        base, every = file.old, self._insertions
        # In the fix's own place, another variable or the old order of lines is no move.
        away = [each for each in every if each.base is not base or not adjoins(each.old, fix)]
        anywhere, moved = away if is_back else every, set[int]()
        for row in (
            row for hunk in near for row in rows(base, hunk.old) if not fix.isdisjoint(row)
        ):
            own = [at for at in row if counts(base[at])]
            text, blanked = _joined(texts(base, own)), _joined(shape(base, own))
            if any(text in each.text for each in anywhere) or (
                len(own) > 2 and any(blanked in each.shape for each in away)
            ):
                moved.update(row)
        if moved.issuperset(lost):
            return "kept"
        words = {base[at].text for at in lost if is_word(base[at])}
        places = away if is_back or len(words) < 2 else every
        has_words = any(2 * len(words & each.gained) > len(words) for each in places)
        # A name that only the fix had, and that new code has, shows that its job is still done.
        others = {token.text for at, token in enumerate(base) if at not in fix}
        own_names = {base[at].text for at in lost if base[at].kind == "name"} - others
        has_words |= any(own_names & each.gained for each in away if each.base is base)
        return "reworked" if has_words or 2 * len(moved.intersection(lost)) > len(lost) else None

    def retires(
        self, file: TokenDiff, names: Sequence[int], fix: set[int], paths: Collection[str]
    ) -> bool:
        """Whether the change also removes most other uses of a name that a fix's lost code has.

        The fix stands at the positions `fix`, and in the files at `paths`.
        """
        own, left = set(texts(file.old, names)), Counter(token.text for token in file.new)
        had = Counter(t.text for at, t in enumerate(file.old) if t.text in own and at not in fix)
        if any(2 * left[name] < count or count - left[name] > 2 for name, count in had.items()):
            return True
        members = {file.old[at].text for at in names if is_member(file.old, at)}.difference(left)
        others = [self._compare(path) for path in self._paths if members and path not in paths]
        return any(
            members.intersection(t.text for t in other.old).difference(t.text for t in other.new)
            for other in others
        )


def _insertion(file: TokenDiff, hunk: TokenHunk) -> _Insertion:
    own = [at for at in hunk.new if counts(file.new[at])]
    gained = Counter(texts(file.new, own)) - Counter(texts(file.old, hunk.old))
    written = _joined(texts(file.new, own)), _joined(shape(file.new, own))
    return _Insertion(file.old, hunk.old, *written, set(gained))


def _joined(words: Iterable[str]) -> str:
    return "\0{}\0".format("\0".join(words))
