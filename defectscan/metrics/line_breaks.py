"""The line breaks without which the same words would mean something else, as after `return`.

These languages' readers count no end of a statement. Most ends are plain from the words around
them, and a formatter moves other line breaks freely, so only the telling ones are found here.
"""

from collections.abc import Iterable, Iterator, Sequence

from defectscan.metrics.reading import FIELD_END
from defectscan.records import Lexed

# The keywords that take a value or a label from their own line only. Swift's `return` does not.
_TAKES_A_VALUE = {
    "go": frozenset(("return", "break", "continue")),
    "kotlin": frozenset(("return",)),
    "ruby": frozenset("return break next yield super".split()),
    "scala": frozenset(("return",)),
    "swift": frozenset(),
}
# The signs that go on with the value before them, but start a statement on a new line.
_STARTS_ANEW = {
    "go": frozenset("( [ + - * & ^ <-".split()),
    "kotlin": frozenset("( [ + - ++ -- ::".split()),
    "ruby": frozenset("( [ { + - * ::".split()),
    # Scala's formatter may start a line with an operator, or with a further list of arguments.
    "scala": frozenset(),
    "swift": frozenset("(["),
}
_ENDS_A_BLOCK = frozenset("} end else elsif when rescue ensure case default".split())
_GOES_ON = frozenset(". &. ?. ?: && || , ) ]".split())
_CLOSERS = frozenset(")]}")
_AFTER_A_VALUE = frozenset(("++", "--", "!!"))


def telling_breaks(
    lexed: Lexed, values: Iterable[bool], kept: Sequence[bool]
) -> Iterator[tuple[int, bool]]:
    """Each is the position of a word, and whether the break comes after it or before it.

    Only the words that are written are counted. Of those, `values` tells the names and literals,
    and `kept` the words that are more than a formatter's punctuation. A break belongs to the word
    that makes it telling, so that a new line seldom changes its neighbour.
    """
    dialect = lexed.dialect.removesuffix("-script")
    if dialect not in _TAKES_A_VALUE:
        return
    # For each open bracket, whether it holds statements, and whether a body follows it.
    groups = [(True, False)]
    # The last two words that were kept.
    before = ("", "")
    last, is_value, takes_value, is_broken = 0, False, False, False
    words = zip(_words(lexed, dialect), values, strict=True)
    for at, ((word, follows_break), is_operand) in enumerate(words):
        has_statements, is_head = groups[-1]
        is_broken |= follows_break and has_statements
        if word in _CLOSERS and groups[1:]:
            groups.pop()
        elif word[-1] in "([{" and not is_operand:
            groups.append((word[-1] == "{" or dialect == "go", _opens_head(before, dialect)))
        if not kept[at]:
            continue
        if takes_value and (word in _ENDS_A_BLOCK or (is_broken and word not in _GOES_ON)):
            yield last, True
        elif is_broken and is_value and word in _STARTS_ANEW[dialect]:
            yield at, False
        is_name = is_operand and word.rstrip("?!").isidentifier()
        takes_value = word in _TAKES_A_VALUE[dialect] or (
            is_name and _may_take_a_value(before, is_broken, dialect)
        )
        if word in _CLOSERS:
            is_value = not (is_head and word == ")")
        else:
            is_value = is_operand or word in _AFTER_A_VALUE
        last, is_broken, before = at, False, (before[1], word)
    if takes_value:
        yield last, True


def _opens_head(before: tuple[str, str], dialect: str) -> bool:
    """Whether a body follows these parentheses, on whichever line."""
    return before[0] == "def" if dialect == "ruby" else before[1] in ("if", "while", "for")


def _may_take_a_value(before: tuple[str, str], starts_line: bool, dialect: str) -> bool:
    """Whether the name after the words `before` would go with a word that followed on its line."""
    if dialect == "ruby":
        # It may be a call without parentheses.
        return before[1] not in ("class", "module")
    if dialect == "go":
        # A name alone is an embedded field or one more constant.
        return starts_line or before[1] in ("{", "(")
    return before == ("return", "@")


def _words(lexed: Lexed, dialect: str) -> Iterator[tuple[str, bool]]:
    """Each word as it is written, and whether a semicolon or a line break comes before it."""
    # The readers of Go and Kotlin have put an empty word at each break that may end a statement.
    is_marked = dialect in ("go", "kotlin")
    ends = {(at, first): last for at, first, last in lexed.more_lines}
    rows = lexed.text.split("\n")
    continued = {number for number, row in enumerate(rows, 1) if row.endswith("\\")}
    continued -= {comment.end_line for comment in lexed.comments}
    line, is_broken = 0, False
    for at, (word, first) in enumerate(zip(lexed.words, lexed.lines, strict=True)):
        is_broken |= not is_marked and first > line and line not in continued
        # Swift's reader has no word for a semicolon.
        if dialect == "swift" and word in ("(", "["):
            is_broken |= f"{lexed.words[at - 1]};{word}" in rows[first - 1].replace(" ", "")
        line = max(line, ends.get((at, first), first))
        if written := getattr(word, "written", word):
            yield written, is_broken
            is_broken = False
        else:
            # A string that holds code ends in an empty word too.
            is_broken |= lexed.words[at - 1] is not FIELD_END
