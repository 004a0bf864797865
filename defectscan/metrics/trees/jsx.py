"""A bare `&` in JSX, as in `<a>R&D</a>`. It is valid, but the grammar cannot read it."""

import re

from tree_sitter import Language

from defectscan.metrics.trees.parsing import parse

# Not the start of an entity, such as `&amp;`.
_BARE = re.compile(rb"&(?!(?:[A-Za-z]{1,30}|#\d{1,5}|#[xX][\da-fA-F]{1,6});)")


def without_bare_ampersands(language: Language, data: bytes) -> bytes:
    """The same text at the same offsets, with `|` for each bare `&` in markup."""
    # A `|` may stand wherever a `&` may, so this tree tells markup from code.
    root = parse(language, data.replace(b"&", b"|")).root_node
    mended = bytearray(data)
    for found in _BARE.finditer(data):
        node = root.descendant_for_byte_range(*found.span())
        if node and node.type in ("jsx_text", "string_fragment"):
            mended[found.start()] = ord("|")
    return bytes(mended)
