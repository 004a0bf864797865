"""Which of Kotlin's line breaks end a statement."""

from defectscan.metrics.braces import lexing
from defectscan.metrics.code import is_name

MODIFIERS = frozenset(
    "abstract actual expect external final infix inline internal open operator override private "
    "protected public suspend tailrec".split()
)
OPERATORS = lexing.PUNCTUATION | frozenset(
    "?: ?. !! === !== .. ..< as break catch class companion continue do else finally for fun if "
    "import in interface is lateinit object override package private protected public return "
    "suspend throw try typealias val var vararg when while".split()
)
_GOES_ON = (OPERATORS - set("> ? ++ -- !! break continue return class".split())) | {
    "by",
    "where",
}
_INFIX = frozenset("to and or xor shl shr ushr until downTo step".split())
_CONTINUES = frozenset(". ?. ?: && || : = { -> , as by where catch finally".split())
# A line that starts with one of these declares something, so it is no operand.
_DECLARES = MODIFIERS | frozenset(
    "@ annotation class companion const data enum fun import init inner interface lateinit sealed "
    "typealias val var".split()
)
_LONGEST_HEADER = 300


def ends_statement(lines: list[int], words: list[str], at: int) -> bool:
    before = words[at - 1]
    if before in _GOES_ON and words[at - 2] not in (".", "::"):
        return False
    if before == ">" and _compares(words, at - 1):
        return False
    if before in _INFIX and words[at - 2] not in OPERATORS:
        return False
    if words[at] == "else":
        return words[at + 1 : at + 2] == ["->"]
    return words[at] not in _CONTINUES and (
        words[at] in _DECLARES or not _is_infix(lines, words, at - 1)
    )


def _compares(words: list[str], at: int) -> bool:
    """Whether a `>` has no `<` to close."""
    for word in reversed(words[max(0, at - 40) : at]):
        if word in ("<", "=", "{", "&&", "||", "if", "return"):
            return word != "<"
    return False


def _is_infix(lines: list[int], words: list[str], at: int) -> bool:
    """Whether a name stands after a value, as `combine` does in `a combine b`.

    In a row of names, values and infix functions take turns.
    """
    first = at
    while (
        first
        and lines[first - 1] == lines[at]
        and words[first] not in OPERATORS
        and is_name(words[first])
        and _ends_a_value(words, first - 1)
    ):
        first -= 1
    return (at - first) % 2 == 1


def _ends_a_value(words: list[str], at: int) -> bool:
    word = words[at]
    if word == ")":
        return _word_before_group(words, at) not in ("if", "for", "while")
    if words[at - 1] == "@":
        # An annotation, or the label of `return@each`.
        return words[at - 2] == "this"
    return word == "!!" or words[at - 1] == "::" or not (word in OPERATORS or word in MODIFIERS)


def _word_before_group(words: list[str], closer: int) -> str:
    depth = 0
    for at in range(closer, max(closer - _LONGEST_HEADER, 0), -1):
        depth += (words[at] == ")") - (words[at] == "(")
        if not depth:
            return words[at - 1]
    return "if"
