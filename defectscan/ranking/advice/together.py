"""The other functions that the same fixes changed."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from defectscan.history.records import Touch
from defectscan.ranking.advice.records import Advice, advise, called, is_a_pattern, of_its_fixes
from defectscan.ranking.records import RankedFunction
from defectscan.ranking.target import FunctionPlace
from defectscan.records import TOP_LEVEL
from defectscan.wording import MOST_NAMED, listed

# A fix that changed more other functions than this ties no two of them together.
_BROADEST = 5


def partners_of(
    ranked: RankedFunction, fixes: Sequence[Touch], changed: dict[str, list[FunctionPlace]]
) -> dict[FunctionPlace, list[str]]:
    """The few functions that its fixes most often changed too, each with the ids of those fixes."""
    shared: dict[FunctionPlace, list[str]] = defaultdict(list)
    in_narrow_fixes: Counter[FunctionPlace] = Counter()
    for fix in fixes:
        others = [other for other in changed[fix.edit.lead.id] if _is_apart(other, ranked)]
        for other in others:
            shared[other].append(fix.edit.lead.id)
        in_narrow_fixes.update(others if len(others) <= _BROADEST else ())
    often = [other for other, count in in_narrow_fixes.items() if is_a_pattern(count, len(fixes))]
    often.sort(key=lambda other: -len(shared[other]))
    return {other: shared[other] for other in often[:MOST_NAMED]}


def fixed_together(
    ranked: RankedFunction, fixes: Sequence[Touch], changed: dict[str, list[FunctionPlace]]
) -> list[Advice]:
    if not (shared := partners_of(ranked, fixes, changed)):
        return []
    partners = list(shared)
    first, *rest = partners
    text = (
        f"Read {called(ranked.function)} together with {_named(first, ranked.path)}. "
        f"{of_its_fixes(len(shared[first]), len(fixes))} changed that too"
    )
    more = [f"{len(shared[other]):,} changed {_named(other, ranked.path)}" for other in rest]
    text += f", {'and ' * (len(more) == 1)}{listed(more)}." if more else "."
    commits = list(dict.fromkeys(commit for other in partners for commit in shared[other]))
    return [advise("fixed-together", text, ranked, commits=commits, functions=partners)]


def _is_apart(other: FunctionPlace, ranked: RankedFunction) -> bool:
    """Imports change with any fix, and a closure is read with the function around it anyway."""
    one, two = other.function, ranked.function
    if one.name == TOP_LEVEL:
        return False
    overlaps = one.start_line <= two.end_line and two.start_line <= one.end_line
    return other.path != ranked.path or two.name == TOP_LEVEL or not overlaps


def _named(other: FunctionPlace, here: str) -> str:
    path, function = other
    place = function.place if path == here else f"{path}:{function.start_line}"
    return f"`{function.name}` ({place})"
