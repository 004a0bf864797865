"""Text from the repository, made fit for an agent to read beside its orders.

A subject, a name or a path may come from a stranger's pull request.
"""

import json
import re

_MOST_CHARACTERS = 120
# Python counts these as printable, but they show as nothing: fillers and variation selectors.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)


def plain(text: str, most: int = _MOST_CHARACTERS) -> str:
    """One line of at most `most` characters, none of them a control or invisible."""
    line = " ".join(_BLANK.sub("", text).split())
    line = "".join(filter(str.isprintable, line))
    return line if len(line) <= most else f"{line[: most - 3]}..."


def quoted(text: str, most: int = _MOST_CHARACTERS) -> str:
    """As `plain`, in quotes that the text cannot close."""
    return json.dumps(plain(text, most), ensure_ascii=False)
