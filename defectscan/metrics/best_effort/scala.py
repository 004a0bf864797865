"""Scala's functions. lizard ends a body without braces at its first line, so we follow indents."""

from defectscan.metrics.code import Code
from defectscan.metrics.limits import check_nesting
from defectscan.metrics.reading import CLOSERS, Span

# lizard also counts `do`, which comes with a loop's other keyword, and `catch` beside its cases.
DECIDING = frozenset(("if", "for", "while", "case", "&&", "||"))
_GOES_ON = frozenset(("{", "(", "=", ":", ".", "else", "catch", "finally", "yield"))


def find_functions(code: Code, text: str) -> list[Span]:
    words, lines = code.words, code.tokens.lines
    indents = [0, *(len(line) - len(line.lstrip()) for line in text.expandtabs().split("\n"))]
    spans, around = [], [code.size]
    for at in code.find(frozenset(("def",))):
        if words[at - 1] in (".", "`") or at + 1 >= code.size:
            continue
        while around[-1] <= at:
            around.pop()
        body, end = _body_of(code, at, indents)
        around.append(end)
        check_nesting(len(around) - 1)
        if body is not None:
            name = words[at + 2] if words[at + 1] == "`" else words[at + 1]
            spans.append(Span(name[:200], at, at, end - 1, lines[at], lines[end - 1]))
    return spans


def _body_of(code: Code, start: int, indents: list[int]) -> tuple[int | None, int]:
    """Where the body of a definition starts, if it has one, and where the definition ends."""
    words, lines = code.words, code.tokens.lines
    indent = indents[lines[start]]
    body = None
    for at in code.level(start + 1, code.size):
        word, line = words[at], lines[at]
        if word in CLOSERS or (word in (";", "def") and line == lines[start]):
            return body, at
        if line > code.last_line(at - 1) and indents[line] <= indent and word not in _GOES_ON:
            if words[at : at + 2] == ["end", words[start + 1]]:
                return body, at + 2
            if words[at - 1] != "=":
                return body, at
        if body is None and word in ("=", "{"):
            body = at
    return body, code.size
