"""Which of a tree's syntax errors put its counts in doubt."""

import re
from collections.abc import Iterator

from tree_sitter import Node

_BRACKETS = frozenset(("(", ")", "[", "]", "{", "}", "end"))
_BLOCK_ON_THIS_LINE = re.compile(rb"[ \t]*\{")
_QUOTES = frozenset("\"'`")
# An error that holds one of these has swallowed part of a function, a decision or a comment.
_TELLING = frozenset("end def fn function => if for while case catch && || /*".split())
# A grammar that lags behind its language trips over a word or two, and loses nothing by it.
_HARMLESS_BYTES = 40


def errors_in(root: Node) -> Iterator[Node]:
    """The outermost nodes that are not understood or are missing, in order."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            yield node
        else:
            pending += [child for child in reversed(node.children) if child.has_error]


def first_error(root: Node, data: bytes) -> tuple[int, str] | None:
    """The offset of the first error that may have cost a function or a decision, and what it is."""
    for node in errors_in(root):
        if node.is_missing:
            if node.type in _BRACKETS or node.type in _QUOTES:
                return node.start_byte, f"'{node.type}' is missing"
        elif node.end_byte - node.start_byte > _HARMLESS_BYTES or _upsets_nesting(node, data):
            return node.start_byte, "the syntax is not understood"
        if _BLOCK_ON_THIS_LINE.match(data, node.end_byte):
            return node.start_byte, "a block follows what is no function's head"
    return None


def _upsets_nesting(error: Node, data: bytes) -> bool:
    # An error with no parts is a character that starts no token, such as a lone quote.
    kinds = [child.type for child in error.children] or [
        data[error.start_byte : error.end_byte].decode(errors="replace")
    ]
    return (
        any(kinds.count(opener) != kinds.count(closer) for opener, closer in ("()", "[]", "{}"))
        or not _QUOTES.isdisjoint(kinds)
        or not _TELLING.isdisjoint(kinds)
    )
