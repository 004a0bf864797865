"""Following code that a change moved: a rename, a move, a split or an extraction.

Code counts as moved only if it left the place where it was, and it can leave only once. So a copy
is new code, and deleting one risky function does not pay for writing another.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from defectscan.change.likeness import Runs, common_words, runs_of, share
from defectscan.change.pairs import Pair, pair_files
from defectscan.change.versions import ChangedFile, FunctionVersion

# Code came from a function if this much of it is among what that function lost.
_MOVED_SHARE = 0.5
# A new function is a removed one rewritten if they have this much of their words in common.
_REWRITTEN_SHARE = 0.75


def still_worse(files: Sequence[ChangedFile], is_worse: Callable[[Pair], bool]) -> list[Pair]:
    """The pairs that are still worse when moved code is compared with where it came from."""
    pairs, removed = pair_files(files)
    pairs = [pair for pair in pairs if not pair.has_same_digest]
    lost = _LostCode(pairs, removed)
    suspects = lost.compare_with_donors([pair for pair in pairs if is_worse(pair)], is_worse)
    suspects = list(filter(is_worse, lost.rewritten(suspects)))
    # A function whose body has moved on cannot also vouch for new code under its old name.
    refilled = [Pair(None, pair.after) for pair in pairs if lost.is_refilled(pair)]
    again = {pair.after for pair in refilled}
    suspects = [pair for pair in suspects if pair.after not in again]
    return suspects + lost.compare_with_donors(
        [pair for pair in refilled if is_worse(pair)], is_worse
    )


class _LostCode:
    """What each earlier function lost, less what has been found again elsewhere."""

    def __init__(self, pairs: Sequence[Pair], removed: Sequence[FunctionVersion]) -> None:
        self._successors: dict[FunctionVersion, FunctionVersion | None] = dict.fromkeys(removed)
        self._successors |= {pair.before: pair.after for pair in pairs if pair.before}
        self._lost: dict[FunctionVersion, Runs] = {}
        self._given: Counter[FunctionVersion] = Counter()

    def compare_with_donors(
        self, suspects: Sequence[Pair], is_worse: Callable[[Pair], bool]
    ) -> list[Pair]:
        """The suspects that stay worse. A donor is the function that one's new code came from."""
        gains = {pair: _runs(pair.after) - _runs(pair.before) for pair in suspects}
        # The closest likeness chooses first, so the original gets the credit and not its copy.
        best = {pair: self._donor(gains[pair])[0] for pair in suspects}
        left = []
        for pair in sorted(suspects, key=lambda pair: -best[pair]):
            donor = self._donor(gains[pair])[1] if best[pair] else None
            if donor is None:
                left.append(pair)
                continue
            taken = gains[pair] & self._lost[donor]
            self._lost[donor] -= taken
            self._given[donor] += taken.total()
            from_donor = Pair(donor, pair.after)
            if is_worse(from_donor):
                is_closer = not pair.before or donor.counts.tokens > pair.before.counts.tokens
                left.append(from_donor if is_closer else pair)
        return left

    def rewritten(self, suspects: Sequence[Pair]) -> Iterator[Pair]:
        """The same pairs, each new function with any removed one that it says in another form."""
        unspent = [v for v, later in self._successors.items() if not later and v not in self._given]
        for pair in suspects:
            fits = {
                old: common_words(_all_tokens(old), _all_tokens(pair.after))
                for old in (() if pair.before else unspent)
                if _words(old) >= _words(pair.after) / 2
            }
            best = max(fits, key=fits.__getitem__, default=None)
            if best is None or fits[best] < _REWRITTEN_SHARE:
                yield pair
            else:
                unspent.remove(best)
                yield Pair(best, pair.after)

    def is_refilled(self, pair: Pair) -> bool:
        """Whether the function's old body went elsewhere, and other code took its place."""
        if pair.before is None or pair.before not in self._given:
            return False
        before, after = _runs(pair.before), _runs(pair.after)
        has_left = self._given[pair.before] >= _MOVED_SHARE * before.total()
        return has_left and share(after, before) < _MOVED_SHARE

    def _donor(self, gain: Runs) -> tuple[float, FunctionVersion | None]:
        """The function that lost the most of `gain`, with that share, if it is enough."""
        best: tuple[float, FunctionVersion | None] = (0, None)
        needed = _MOVED_SHARE * gain.total()
        for donor, successor in self._successors.items():
            # The counts leave out closing brackets, which are under half of any function.
            if 2 * donor.counts.tokens < needed:
                continue
            if donor not in self._lost:
                self._lost[donor] = _runs(donor) - _runs(successor)
            found = share(gain, self._lost[donor])
            if found >= _MOVED_SHARE and found > best[0]:
                best = (found, donor)
        return best


def _runs(version: FunctionVersion | None) -> Runs:
    return runs_of(version.words if version else ())


def _all_tokens(version: FunctionVersion) -> list[str]:
    return [token for part in version.with_closures for token in part.words]


def _words(version: FunctionVersion) -> int:
    return sum(part.counts.distinct_operands for part in version.with_closures)
