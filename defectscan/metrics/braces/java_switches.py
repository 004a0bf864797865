"""What Java's `switch` has and C's has not: guards, and the duty to cover every value."""

from collections.abc import Iterator

from defectscan.metrics.code import Code, is_name
from defectscan.metrics.flow import BlockKind

_BEFORE_STATEMENT = frozenset((";", "{", "}", ")", ":", "else", "do"))
_LABEL_ENDS = frozenset((":", "->", ";", "case"))


def last_cases(code: Code) -> Iterator[int]:
    """The last `case` of each switch that must cover every value and has no `default`."""
    words = code.words
    for at in code.find(frozenset(("switch",))):
        brace = code.after(at + 1)
        inside = code.level(brace + 1, code.mates[brace])
        labels = [inner for inner in inside if words[inner] in ("case", "default")]
        if not labels or any(words[label] == "default" for label in labels):
            continue
        if words[at - 1] not in _BEFORE_STATEMENT or _is_pattern(code, labels[-1]):
            yield labels[-1]


def _is_pattern(code: Code, label: int) -> bool:
    """As in `case Circle c` and `case Point(int x, int y)`."""
    end = code.forward(label + 1, _LABEL_ENDS, {})
    before, last = code.words[end - 2 : end]
    if last == ")":
        opener = code.mates[end - 1]
        return opener > label + 1 and is_name(code.words[opener - 1])
    return end > label + 2 and is_name(last) and (is_name(before) or before in (">", "]"))


def note_guards(code: Code) -> None:
    words = code.words
    if "when" not in words:
        return
    for label in code.find(frozenset(("case",))):
        end = code.forward(label + 1, _LABEL_ENDS, {})
        for at in code.level(label + 2, end - 1):
            if words[at] == "when" and words[at - 1] not in (".", ",") and words[at + 1] != ",":
                code.flow.branch(at, end, at + 1, end, BlockKind.CONDITION)
                break
