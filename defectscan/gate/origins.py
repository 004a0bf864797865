"""Following code that a change moved: a rename, a move, a split or an extraction.

Code counts as moved only if it left the place where it was, and it can leave only once. So a copy
is new code, and deleting one risky function does not pay for writing another.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from defectscan.gate.likeness import Runs, common_words, runs_of, share
from defectscan.gate.pairing import is_unchanged, pair_file, pair_versions
from defectscan.gate.records import ChangedFile, Pair, Version

# Code came from a function if this much of it is among what that function lost.
_MOVED_SHARE = 0.5
# A new function is a removed one rewritten if they have this much of their words in common.
_REWRITTEN_SHARE = 0.75


def trace(files: Sequence[ChangedFile], is_worse: Callable[[Pair], bool]) -> list[Pair]:
    """The pairs that are still worse when moved code is compared with where it came from."""
    pairs, removed = _pair_across(files)
    ledger = _Ledger(pairs, removed)
    suspects = ledger.settle([pair for pair in pairs if is_worse(pair)], is_worse)
    suspects = list(filter(is_worse, ledger.rewritten(suspects)))
    # A function whose body has moved on cannot also vouch for new code under its old name.
    refilled = [Pair(None, pair.after) for pair in pairs if ledger.is_refilled(pair)]
    again = {pair.after for pair in refilled}
    suspects = [pair for pair in suspects if pair.after not in again]
    return suspects + ledger.settle([pair for pair in refilled if is_worse(pair)], is_worse)


def _pair_across(files: Sequence[ChangedFile]) -> tuple[list[Pair], list[Version]]:
    """The functions that changed, paired in their file or else in another, and those removed."""
    pairs: list[Pair] = []
    removed: list[Version] = []
    for file in files:
        in_file, lost = pair_file(file)
        pairs += in_file
        removed += lost
    moved, removed = pair_versions(removed, [pair.after for pair in pairs if not pair.before])
    pairs = [pair for pair in pairs if pair.before] + moved
    return [pair for pair in pairs if not is_unchanged(pair)], removed


class _Ledger:
    """What each earlier function lost, less what has been found again elsewhere."""

    def __init__(self, pairs: Sequence[Pair], removed: Sequence[Version]) -> None:
        self._successors: dict[Version, Version | None] = dict.fromkeys(removed)
        self._successors |= {pair.before: pair.after for pair in pairs if pair.before}
        self._lost: dict[Version, Runs] = {}
        self._given: Counter[Version] = Counter()

    def settle(self, suspects: Sequence[Pair], is_worse: Callable[[Pair], bool]) -> list[Pair]:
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
        if pair.before is None or pair.before not in self._given:
            return False
        before, after = _runs(pair.before), _runs(pair.after)
        has_left = self._given[pair.before] >= _MOVED_SHARE * before.total()
        return has_left and share(after, before) < _MOVED_SHARE

    def _donor(self, gain: Runs) -> tuple[float, Version | None]:
        """The function that lost the most of `gain`, with that share, if it is enough."""
        best: tuple[float, Version | None] = (0, None)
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


def _runs(version: Version | None) -> Runs:
    return runs_of(version.tokens if version else ())


def _all_tokens(version: Version) -> list[str]:
    return [token for part in version.with_closures for token in part.tokens]


def _words(version: Version) -> int:
    return sum(part.counts.distinct_operands for part in version.with_closures)
