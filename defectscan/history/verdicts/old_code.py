"""Recognising the code from before a fix, when a change brings it back."""

from collections import Counter
from collections.abc import Iterable, Sequence

from defectscan.history.verdicts.comparison import (
    Code,
    TokenDiff,
    TokenHunk,
    is_variable,
    is_word,
    rows,
    texts,
)

_Runs = set[tuple[str, ...]]

# Code is recognised by its runs of this many tokens. A run may reach into the lines around a hunk.
_RUN = 4
_AROUND = _RUN - 1
# The old code is back if these shares of the runs that the fix removed return, and of those that
# it added go.
_RETURNED, _WENT = 0.7, 0.6


def old_code_returns(
    fix: TokenDiff, hunk: TokenHunk, change: TokenDiff, near: Sequence[TokenHunk]
) -> TokenHunk | None:
    """Which of the change's hunks `near` a fix's hunk reverses it, if they do."""
    if not near:
        return None
    went, came = _runs_changed(change, near)
    # The code on one side of the fix may have changed since, or may change now.
    for around in ((_AROUND, _AROUND), (_AROUND, 0), (0, _AROUND)):
        removed, added = _runs_changed(fix, [hunk], around)
        is_back = removed and len(removed & came) >= _RETURNED * len(removed)
        if is_back and len(added & went) >= _WENT * len(added):
            best = max(near, key=lambda each: len(removed & _runs_changed(change, [each])[1]))
            return None if _comes_with_more(fix, hunk, change, near) else best
    return None


def _comes_with_more(
    fix: TokenDiff, hunk: TokenHunk, change: TokenDiff, near: Sequence[TokenHunk]
) -> bool:
    """Whether new code stands in the old code's own lines, or in more than one line beside it."""
    known = {texts(fix.old, row) for row in rows(fix.old, range(len(fix.old)))}
    words = {*texts(fix.old, hunk.old), *(t for h in near for t in texts(change.old, h.old))}
    written = [row for each in near for row in rows(change.new, each.new)]
    new = [row for row in written if texts(change.new, row) not in known]
    novel = sum(not words.issuperset(_words(change.new, row)) for row in new)
    # A name that only the fix brought, and that a new line has, shows that its job is still done.
    added = [at for edit in fix.edits(hunk) for at in edit.new if not is_variable(fix.new, at)]
    brought = _words(fix.new, added).difference(texts(fix.old, hunk.old))
    if any(brought & _words(change.new, row) for row in new):
        return True
    has_old_line = not hunk.old or len(new) < len(written)
    return len(new) > len(rows(fix.old, hunk.old)) + 1 or novel > has_old_line


def _words(code: Code, positions: Iterable[int]) -> set[str]:
    return {code[at].text for at in positions if is_word(code[at])}


def _runs_changed(
    file: TokenDiff, hunks: Sequence[TokenHunk], around: tuple[int, int] = (_AROUND, _AROUND)
) -> tuple[_Runs, _Runs]:
    """The runs that some hunks remove, and those that they add."""

    def runs(code: Code, spans: Iterable[range]) -> Counter[tuple[str, ...]]:
        wider = ((max(s.start - around[0], 0), min(s.stop + around[1], len(code))) for s in spans)
        starts = {at for start, stop in wider for at in range(start, stop - _AROUND)}
        return Counter(texts(code, range(at, at + _RUN)) for at in starts)

    old, new = runs(file.old, (h.old for h in hunks)), runs(file.new, (h.new for h in hunks))
    return set(old - new), set(new - old)
