"""A source file's bytes as text."""

import webencodings


def source_text(data: bytes) -> str:
    """Every line break is a line feed, so the lines are those that functions are numbered by."""
    text: str = webencodings.decode(data, "utf-8")[0]
    return text.replace("\r\n", "\n").replace("\r", "\n")
