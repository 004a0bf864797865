"""Small pieces of English that messages and reports share."""

from collections.abc import Sequence

# As many names as a sentence carries before it says how many more there are.
MOST_NAMED = 3


def counted(count: int, noun: str, plural: str = "") -> str:
    """'1 row', '2,000 rows', '3 fixes'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def shortened(text: str, longest: int = 100) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def percent(share: float) -> str:
    """'31%'. Rounding never turns a chance into a certainty, or into none."""
    if 0 < share <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def listed(items: Sequence[str], most: int | None = None) -> str:
    """'a', 'a and b', 'a, b and c'. Past `most` of them: 'a, b and 3 more'."""
    if most is not None and len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def line_ranges(ranges: Sequence[tuple[int, int]], most: int | None = None) -> str:
    """'line 9', 'lines 3-5 and 9'. Past `most` ranges: 'lines 3-5, 9 and 12 more ranges'."""
    shown = [str(first) if first == last else f"{first}-{last}" for first, last in ranges]
    # One more range takes no more room than the words for it.
    if most is not None and len(shown) > most + 1:
        shown[most:] = [f"{len(shown) - most:,} more ranges"]
    is_one = len(ranges) == 1 and ranges[0][0] == ranges[0][1]
    return f"{'line' if is_one else 'lines'} {listed(shown)}"
