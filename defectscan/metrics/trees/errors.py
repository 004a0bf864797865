"""Which of a tree's syntax errors put its counts in doubt."""

import re
from collections.abc import Iterator

from tree_sitter import Node

_BRACKETS = frozenset(("(", ")", "[", "]", "{", "}", "end"))
_BLOCK_ON_THIS_LINE = re.compile(rb"[ \t]*\{")
_QUOTES = frozenset("\"'`")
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
            # The grammar takes a bare `&` in JSX's text for an error, which it is not.
            is_markup = node.type == "jsx_element"
            pending += [
                child
                for child in reversed(node.children)
                if child.has_error and not (is_markup and _starts_with(child, "&"))
            ]


def _starts_with(node: Node, kind: str) -> bool:
    return node.is_error and node.child_count > 0 and node.children[0].type == kind


def first_error(root: Node, data: bytes) -> tuple[int, str] | None:
    """The offset of the first error that may have cost a function or a decision, and what it is."""
    for node in errors_in(root):
        if node.is_missing:
            if node.type in _BRACKETS or node.type in _QUOTES:
                return node.start_byte, f"'{node.type}' is missing"
        elif node.end_byte - node.start_byte > _HARMLESS_BYTES or _upsets_nesting(node):
            return node.start_byte, "the syntax is not understood"
        if _BLOCK_ON_THIS_LINE.match(data, node.end_byte):
            return node.start_byte, "a block follows what is no function's head"
    return None


def _upsets_nesting(error: Node) -> bool:
    kinds = [child.type for child in error.children]
    return (
        any(kinds.count(opener) != kinds.count(closer) for opener, closer in ("()", "[]", "{}"))
        or not _QUOTES.isdisjoint(kinds)
        or not {"end", "def", "fn", "function", "=>", "if", "/*"}.isdisjoint(kinds)
    )
