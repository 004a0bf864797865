"""radon's v(g), for each function that this interpreter can parse."""

import ast
import warnings
from bisect import bisect_left, bisect_right
from itertools import compress, count

from radon.visitors import ComplexityVisitor

from defectscan.metrics.reading import Reading, Span

# A function with none of these is straight by any count, and is not worth parsing.
_DECIDING = frozenset("if elif for while except and or assert case:".split())
# A syntax tree takes a thousand bytes a token.
_MOST_TOKENS = 20_000


class _Visitor(ComplexityVisitor):  # type: ignore[misc]
    """radon's visitor, which also finds the methods of nested classes and counts `except*`."""

    def __init__(self, by_line: dict[int, int], deciding: list[int]) -> None:
        super().__init__()
        self._by_line = by_line
        self._deciding = deciding

    def visit(self, node: ast.AST) -> None:
        # Most statements hold no deciding word, and radon would look at each of their nodes.
        if isinstance(node, ast.stmt) and node.end_lineno:
            lines = self._deciding
            if bisect_left(lines, node.lineno) == bisect_right(lines, node.end_lineno):
                return
        super().visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        self._by_line[node.lineno] = self._complexity_of(node.body)

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._complexity_of(node.body)

    def visit_TryStar(self, node: ast.TryStar) -> None:
        self.generic_visit(ast.Try(node.body, node.handlers, node.orelse, node.finalbody))

    def visit_Attribute(self, node: ast.Attribute) -> None:
        self.visit(node.value)

    def visit_Name(self, node: ast.expr) -> None:
        """Half of all nodes are leaves, and radon is slow to find that out."""

    visit_Constant = visit_Name

    def _complexity_of(self, body: list[ast.stmt]) -> int:
        visitor = _Visitor(self._by_line, self._deciding)
        for statement in body:
            visitor.visit(statement)
        return int(visitor.complexity)


def with_radon_complexity(reading: Reading, text: str) -> list[Span]:
    """Each outermost function is parsed alone, so syntax of another version costs only that one."""
    line_of, lines = reading.tokens.lines, text.split("\n")
    deciding = list(compress(count(), map(_DECIDING.__contains__, reading.tokens.words)))
    spans: list[Span] = []
    by_line: dict[int, int] = {}
    offset = parsed_to = -1
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for span in reading.spans:
            if span.first > parsed_to:
                by_line, offset, parsed_to = {}, span.start_line - 2, span.last
                own = deciding[bisect_left(deciding, span.first) : bisect_left(deciding, span.last)]
                if own and span.last - span.first <= _MOST_TOKENS:
                    source = lines[span.start_line - 1 : span.end_line]
                    by_line = _complexities(source, [line_of[at] - offset for at in own])
            spans.append(span._replace(complexity=by_line.get(span.start_line - offset)))
    return spans


def _complexities(lines: list[str], deciding: list[int]) -> dict[int, int]:
    by_line: dict[int, int] = {}
    opening = "if 1:\n" if lines[0][:1].isspace() else "\n"
    try:
        _Visitor(by_line, deciding).visit(ast.parse(opening + "\n".join(lines)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # The count from tokens, which follows the same rules, stands.
        return {}
    return by_line
