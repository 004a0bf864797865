"""A trend in one sentence."""

from collections.abc import Sequence

from defectscan.trend.records import Point

# A share that moved by less than this part of itself is about the same.
_NOTICEABLE = 0.05


def share_text(share: float) -> str:
    """With a decimal, since the share moves by little from one release to the next."""
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def closing_sentence(points: Sequence[Point]) -> str:
    first, last = points[0], points[-1]
    before, after = share_text(first.tangled_share), share_text(last.tangled_share)
    if len(points) == 1:
        return (
            f"There is no earlier commit to compare with: {after} of the lines are in tangled "
            "functions."
        )
    opening = f"From {first.revision} to {last.revision} the code {_growth(first, last)}"
    if not first.tangled_lines and not last.tangled_lines:
        return f"{opening}, and no function is tangled."
    change = last.tangled_share - first.tangled_share
    if before == after:
        return f"{opening} and is as tangled: {after} of its lines are in tangled functions."
    if abs(change) < _NOTICEABLE * first.tangled_share:
        verdict, comparison = "is about as tangled", "against"
    elif change * (last.tangled_lines - first.tangled_lines) <= 0:
        way, cause = ("rose", "removed") if change > 0 else ("fell", "added")
        return (
            f"{opening}. The share of its lines in tangled functions {way} from {before} to "
            f"{after}, but only because other code was {cause}."
        )
    elif change > 0:
        verdict, comparison = "got more tangled", "up from"
    else:
        verdict, comparison = "got less tangled", "down from"
    return (
        f"{opening} and {verdict}: {after} of its lines are in tangled functions, "
        f"{comparison} {before}."
    )


def _growth(first: Point, last: Point) -> str:
    if not first.lines or last.lines >= 3 * first.lines:
        return f"grew from {first.lines:,} to {last.lines:,} lines"
    change = last.lines / first.lines - 1
    if abs(change) <= 0.005:
        return "kept its size"
    return f"{'grew' if change > 0 else 'shrank'} by {abs(change):.0%}"
