"""A pattern of `.gitignore` or `.gitattributes`, which git tries on one path at a time."""

import re
from typing import NamedTuple

from pathspec import GitIgnoreSpec

# pathspec lets a pattern that matches a folder match all below it, and git does not. No name holds
# this character, so a pattern that ends with it matches a whole path or nothing.
_END = "\0"
_LAST_STARS = re.compile(r"(^|/)\*\*$")


class GitPattern(NamedTuple):
    regex: re.Pattern[str]
    is_for_folders: bool

    def matches(self, path: str) -> bool:
        """`path` starts at the folder of the pattern's file, and ends in `/` if it is a folder."""
        if self.is_for_folders and not path.endswith("/"):
            return False
        return self.regex.search(path.removesuffix("/") + _END) is not None


def git_pattern(text: str) -> GitPattern | None:
    """None for a blank, a comment or a broken pattern, which all match nothing."""
    body = text.removesuffix("/")
    if not body or (len(body) - len(body.rstrip("\\"))) % 2:
        return None
    whole = _LAST_STARS.sub(r"\g<0>/*", body) + _END
    try:
        patterns = GitIgnoreSpec.from_lines([whole], backend="simple").patterns
    except (ValueError, re.error):
        return None
    regex = patterns[0].regex if patterns else None
    return regex and GitPattern(re.compile(regex.pattern, re.DOTALL), text.endswith("/"))
