"""The decorators, annotations or attributes before a function. They are in none of its counts."""

import zlib
from collections.abc import Sequence

# In tokens. Looking further back would cost time wherever a closure follows a long call.
_LONGEST_GROUP, _LONGEST_FIELD = 1000, 12
_ENDS_OF_A_FIELD = frozenset("{};=(,")
_OPENERS, _CLOSERS = frozenset(("(", "[", "#[")), frozenset(")]")
# An attribute of C# or C++, `[Name]`, starts a declaration. Elsewhere brackets are an index.
_BEFORE_A_DECLARATION = frozenset(("{", "}", ";", "]"))


def decorators_digest(words: Sequence[str], first: int) -> int:
    """A checksum of the decorators of the function that starts at `first`, or 0 if it has none."""
    start = end = _start_of_field(words, first - 1) if words[first - 1] == "=" else first
    while (earlier := _decorator_before(words, start)) is not None:
        start = earlier
    return zlib.crc32("\0".join(filter(None, words[start:end])).encode("utf-8", "replace"))


def _start_of_field(words: Sequence[str], equals: int) -> int:
    """A method may be written as a field: `@Listener() private name: Type = () => ...`."""
    at = max(equals - 1, 0)
    while at and words[at - 1] not in _ENDS_OF_A_FIELD and equals - at < _LONGEST_FIELD:
        if _decorator_before(words, at) is not None:
            break
        at -= 1
    return at


def _decorator_before(words: Sequence[str], end: int) -> int | None:
    """Where the decorator starts that ends just before `end`, if one does."""
    at = end - 1
    while at >= 0 and not words[at]:
        at -= 1
    if at >= 0 and words[at] == "]" and (opener := _opener(words, at)) >= 0:
        before = words[opener - 1] if opener else ";"
        if words[opener] == "#[" or before in _BEFORE_A_DECLARATION:
            return opener
        if before == "#":
            return opener - 1
    # Otherwise it is `@`, and then names with dots between them, each with any arguments.
    while at > 0:
        if words[at] in _CLOSERS:
            at = _opener(words, at) - 1
        elif words[at - 1] == "@":
            return at - 1
        elif words[at - 1] in (".", ":") and words[at].isidentifier():
            at -= 2
        else:
            break
    return None


def _opener(words: Sequence[str], closer: int) -> int:
    """The position of the bracket that `closer` closes, or -1."""
    depth = 0
    for at in range(closer, max(closer - _LONGEST_GROUP, -1), -1):
        depth += (words[at] in _CLOSERS) - (words[at] in _OPENERS)
        if not depth:
            return at
    return -1
