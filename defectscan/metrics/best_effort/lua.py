"""The names of Lua's functions. lizard cuts `Door:open` at the colon."""

from defectscan.metrics.names import respelled
from defectscan.metrics.reading import ANONYMOUS, Span


def with_full_name(span: Span, words: list[str]) -> Span:
    if span.name.startswith("]"):
        return span._replace(name=respelled(span.name, ANONYMOUS))
    head = words[span.first : min(span.first + 40, span.last)]
    if "function" not in head:
        return span
    spelled = "".join(head[head.index("function") + 1 :]).partition("(")[0]
    if not spelled.startswith(span.name + ":"):
        return span
    return span._replace(name=respelled(span.name, spelled.replace(":", ".")[:200]))
