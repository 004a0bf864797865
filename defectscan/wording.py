"""Small pieces of English that messages and reports share."""


def counted(count: int, noun: str, plural: str = "") -> str:
    """'1 row', '2,000 rows', '3 fixes'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    """'31%'. Rounding never turns a chance into a certainty, or into none."""
    if 0 < share <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
