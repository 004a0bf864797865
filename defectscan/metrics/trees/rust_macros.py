"""Macros that wrap whole items, such as `cfg_if!`. To a grammar, what they hold is mere tokens."""

import re
from collections.abc import Iterator

from tree_sitter import Language, Node

from defectscan.metrics.trees.parsing import parse

_HAS_FUNCTION = re.compile(rb"\bfn\s+\w")
_NOT_LINE_BREAK = re.compile(rb"[^\n]")
_HOLDERS = frozenset(("source_file", "declaration_list", "mod_item", "impl_item", "trait_item"))
_DEEPEST = 3


def unwrapped(language: Language, root: Node, data: bytes, depth: int = 0) -> bytes:
    """The same text at the same offsets, with those macros blanked and their items kept."""
    result = bytearray(data)
    for macro, body in _macros_among_items(root):
        start, end = macro.byte_range
        if not _HAS_FUNCTION.search(data, start, end):
            continue
        items = bytearray(_NOT_LINE_BREAK.sub(b" ", data[start:end]))
        is_choice = body.child_count > 1 and body.children[1].type == "if"
        blocks = [
            child
            for child in body.children
            if data[child.start_byte] == ord("{") and child.child_count
        ]
        for block in blocks if is_choice else [body]:
            first, last = block.start_byte + 1, block.end_byte - 1
            items[first - start : last - start] = data[first:last]
        inner = parse(language, bytes(items)).root_node
        if not inner.has_error:
            deeper = depth < _DEEPEST
            result[start:end] = (
                unwrapped(language, inner, bytes(items), depth + 1) if deeper else items
            )
    return bytes(result)


def _macros_among_items(root: Node) -> Iterator[tuple[Node, Node]]:
    pending = [root]
    while pending:
        for item in pending.pop().named_children:
            if item.type in _HOLDERS:
                pending.append(item)
            elif item.type == "macro_invocation" and not item.has_error:
                yield item, item.named_children[-1]
