"""A pattern of `.gitignore` or `.gitattributes`, which git tries on one path at a time.

pathspec differs from git on folders, on classes such as `[[:digit:]]`, and on letters of two bytes.
"""

import re
from typing import NamedTuple

from defectscan.git.repository import for_git

_PIECE = re.compile(
    rb"""(?sx)
      (?P<folders> (?<![^/]) \*{2,} / ) | (?P<all> (?<![^/]) \*{2,} \Z ) | (?P<name> \*+ )
    | (?P<one> \? ) | \[ (?P<negated> [!^]?+ ) (?P<set> \]?+ (?: \[:\w*:\] | \\. | [^\]\\] )*+ ) \]
    | \\ (?P<escaped> . ) | (?P<plain> [^\[\\] ) | (?P<broken> . )
    """
)
_WILDCARDS = {"folders": rb"(?:.*/)?", "all": rb".*", "name": rb"[^/]*", "one": rb"[^/]"}
_MEMBER = re.compile(rb"(?s)\[:(\w*):\]|\\?(.)(?:-\\?(.))?")
_CLASSES = {
    b"alnum": rb"0-9A-Za-z",
    b"alpha": rb"A-Za-z",
    b"blank": rb" \t",
    b"cntrl": rb"\0-\x1f\x7f",
    b"digit": rb"0-9",
    b"graph": rb"!-~",
    b"lower": rb"a-z",
    b"print": rb" -~",
    b"punct": rb"!-/:-@\[-`{-~",
    b"space": rb" \t\n\r",
    b"upper": rb"A-Z",
    b"xdigit": rb"0-9A-Fa-f",
}


class GitPattern(NamedTuple):
    regex: re.Pattern[bytes]
    is_for_folders: bool
    # With no `/` but at its end, a pattern is tried on the last name of a path alone.
    is_for_names: bool

    def matches(self, path: str) -> bool:
        """`path` starts at the folder of the pattern's file, and ends in `/` if it is a folder."""
        if self.is_for_folders and not path.endswith("/"):
            return False
        path = path.removesuffix("/")
        tried = path.rpartition("/")[2] if self.is_for_names else path
        return self.regex.fullmatch(for_git(tried)) is not None


def git_pattern(text: str, ignore_case: bool = False) -> GitPattern | None:
    """None for a blank or a broken pattern, which match nothing."""
    body = text.removesuffix("/")
    pieces = [_translate(piece) for piece in _PIECE.finditer(for_git(body.removeprefix("/")))]
    if not pieces or None in pieces:
        return None
    flags = re.DOTALL | (re.IGNORECASE if ignore_case else 0)
    regex = re.compile(b"".join(filter(None, pieces)), flags)
    return GitPattern(regex, text.endswith("/"), "/" not in body)


def _translate(piece: re.Match[bytes]) -> bytes | None:
    kind = str(piece.lastgroup)
    if kind != "set":
        return None if kind == "broken" else _WILDCARDS.get(kind, re.escape(piece[kind]))
    members = b""
    for member in _MEMBER.finditer(piece["set"]):
        name, first, last = member.groups()
        if name is None:
            members += b"\\x%02x-\\x%02x" % (ord(first), ord(max(first, last or first)))
        elif name in _CLASSES:
            members += _CLASSES[name]
        else:
            return None
    return b"(?!/)[%s%s]" % (b"^" if piece["negated"] else b"", members)
