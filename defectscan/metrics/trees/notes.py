"""What the rules of a language note while its tree is walked. Places are offsets of bytes."""

from collections.abc import Callable

from tree_sitter import Node

from defectscan.metrics.flow import Flow
from defectscan.metrics.limits import check_nesting
from defectscan.metrics.names import bounded
from defectscan.metrics.reading import ANONYMOUS, TopLevel

_LONGEST_NAME = 80
_LONGEST_DECLARED = 200
_CLOSURES = frozenset(
    ("arrow_function", "function_expression", "generator_function", "anonymous_function")
)


class Notes:
    def __init__(self, data: bytes, separator: str) -> None:
        self.data = data
        self.flow = Flow()
        # A node's own `parent` searches down from the root, which is quadratic in a long chain.
        self.ancestors: list[Node] = []
        # The name, the offsets of the first token, the name, the body and the end, and whether it
        # is a closure.
        self.functions: list[tuple[str, int, int, int, int, bool]] = []
        self.tests: list[tuple[int, int]] = []
        # Tokens that a formatter may add or remove.
        self.optional: list[int] = []
        # What a comparison of two versions must see at a token, where that is more than is counted.
        self.written: dict[int, str] = {}
        # Operators that a program defines for itself, which the grammar cannot list.
        self.operators: set[str] = set()
        self.top_level = TopLevel()
        # The offset of each thing that the grammar accepts and the language does not, and why.
        self.doubts: list[tuple[int, str]] = []
        self._separator = separator
        self._scopes: list[tuple[int, str]] = []
        self._blocks: list[int] = []

    def text(self, node: Node | None) -> str:
        """A node as a name: short, and without layout."""
        if node is None:
            return ANONYMOUS
        end = min(node.end_byte, node.start_byte + 10 * _LONGEST_NAME)
        text = self.data[node.start_byte : end].decode(errors="ignore")
        return "".join(text.split())[:_LONGEST_NAME] or ANONYMOUS

    def name(self, node: Node | None) -> str:
        """A declared name, without the backticks that let it be a keyword or a sentence."""
        if node is None:
            return ANONYMOUS
        end = min(node.end_byte, node.start_byte + _LONGEST_DECLARED)
        return self.data[node.start_byte : end].decode(errors="ignore").strip("`") or ANONYMOUS

    def field(self, node: Node, name: str) -> str:
        return self.text(node.child_by_field_name(name))

    def parent(self, levels: int = 1) -> Node:
        return self.ancestors[-min(levels, len(self.ancestors))]

    def scope(self, node: Node, name: str, separator: str | None = None) -> str:
        """Put `name` before the names of the functions in `node`, and give it in full."""
        scopes = self._scopes
        while scopes and scopes[-1][0] <= node.start_byte:
            scopes.pop()
        if scopes:
            name = f"{bounded(scopes[-1][1])}{separator or self._separator}{name}"
        scopes.append((node.end_byte, name))
        check_nesting(len(scopes))
        return name

    def function(
        self,
        node: Node,
        name: str,
        named_at: Node | None,
        first: Node | None,
        body: Node | None = None,
    ) -> None:
        """Note a function. Its tokens start at `first`, and its lines at `named_at`."""
        start = (first or node).start_byte
        named = named_at.start_byte if named_at else start
        body = body or node.child_by_field_name("body") or node.child_by_field_name("value")
        opening = body.start_byte if body else node.end_byte - 1
        kind = node.type
        if kind == "arrow_function" and self.data[opening : opening + 1] != b"{":
            # The arrow stands for the braces, so that every body has an operator.
            opening = max(start, self.data.rfind(b"=>", start, opening))
        name = self.scope(node, name)
        self.functions.append((name, start, named, opening, node.end_byte, kind in _CLOSURES))

    def nest(self, node: Node) -> None:
        """Note a block that has no brackets, for the limit on nesting."""
        while self._blocks and self._blocks[-1] <= node.start_byte:
            self._blocks.pop()
        self._blocks.append(node.end_byte)
        check_nesting(len(self._blocks))


Rule = Callable[[Notes, Node], None]
