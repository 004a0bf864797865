"""Small pieces of English that messages and reports share."""


def counted(count: int, noun: str, plural: str = "") -> str:
    """'1 row', '2,000 rows', '3 fixes'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
