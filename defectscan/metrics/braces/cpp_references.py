"""What looks like a decision in C and C++ and is none, above all the `&&` of a reference.

Only the types can settle `a && b(c);`, so there a name that looks like a type is taken for one.
"""

import re

from defectscan.metrics.code import Code, is_name

TYPES = frozenset("auto bool char const double float int long short signed unsigned void".split())

# The compiler works out what their parentheses hold.
UNEVALUATED = frozenset(
    "static_assert _Static_assert noexcept decltype sizeof typeof __typeof__ requires".split()
)
_AFTER_REFERENCE = frozenset("> , ) ; ... { = const noexcept requires".split())
# After these, `&&done` is the address of a label.
_BEFORE_VALUE = frozenset("= ( [ { , ? : * return".split())
_BEFORE_LAMBDA = frozenset(("return", "co_return", "co_yield", "co_await"))
_TYPE_NAME = re.compile(r"[A-Z]\d?|[A-Z]\w*[a-z]\w*|\w+_(?:t|type)|>")
_LONGEST_TYPE = 60


def unevaluated(code: Code, keywords: list[int]) -> list[tuple[int, int]]:
    """The ranges of code that never runs, from the positions of the words in UNEVALUATED."""
    ranges = []
    for at in keywords:
        before, word, following = (code.words[near] for near in (at - 1, at, at + 1))
        if following == "(":
            ranges.append((at, code.after(at + 1)))
        # Before C++20, `requires` was a name like any other.
        if word == "requires" and before in (")", ">") and (following == "(" or is_name(following)):
            ranges.append((at, code.forward(at + 1, ("{", ";", "requires"), {})))
    return ranges


def label_addresses(code: Code, ands: list[int]) -> set[int]:
    return {at for at in ands if code.words[at - 1] in _BEFORE_VALUE}


def references(code: Code, ands: list[int]) -> set[int]:
    """Of the positions of `&&`, those that declare a reference."""
    words = code.words
    found = {at for at in ands if _declares(code, at)}
    # The first `&&` in each pair of brackets leads back to the opening one.
    openers = {code.backward(at, ("&&", ";", "}")) - 1 for at in ands}
    for at in openers:
        if words[at] != "(":
            continue
        if words[at - 1] in ("]", ">", ")", "catch") or words[code.after(at)] == ">":
            is_list = _holds_parameters(code, at)
        else:
            is_list = "void" in (words[at - 1], words[at - 2])
        if is_list:
            found.update(_in_parameters(code, at))
    return found


def _declares(code: Code, at: int) -> bool:
    words = code.words
    if words[at - 1] in TYPES or words[at - 2] == "const" or words[at + 1] in _AFTER_REFERENCE:
        return True
    follows = words[at + 2]
    if follows == "=":
        return True
    if follows == ":":
        start = code.backward(at, ("&&", "?", ";"))
        return words[start - 2 : start] == ["for", "("]
    if follows in ("{", ";"):
        return _starts_statement(code, at)
    is_type = _TYPE_NAME.fullmatch(words[at - 1]) or words[at - 3 : at - 1] == ["std", "::"]
    return "(" in (words[at + 1], follows) and bool(is_type) and _starts_statement(code, at)


def _starts_statement(code: Code, at: int) -> bool:
    start = code.backward(at, ("&&", "||", "?", ":", "=", "return", ";", "}", "==", "!=", "!"))
    return code.words[start - 1] in (";", "{", "}")


def _holds_parameters(code: Code, at: int) -> bool:
    """Whether a parenthesis is that of a `catch`, a lambda or a function's type."""
    words, before = code.words, at - 1
    if words[before] == "catch":
        return True
    if words[code.after(at)] == ">" and _opening_angle(code, code.after(at)):
        return True
    if words[before] == ")":
        # `void (*visit)(Job&& job)` has a type before its first parenthesis. A call has none.
        first = code.mates[before]
        is_typed = words[first - 1] in TYPES or _TYPE_NAME.fullmatch(words[first - 1])
        return words[first + 1] in ("*", "&") and bool(is_typed)
    if words[before] == ">":
        before = (_opening_angle(code, before) or at) - 1
    if words[before] != "]":
        return False
    # An index has a value before it, and a lambda's captures have none.
    value = words[code.mates[before] - 1]
    return value in _BEFORE_LAMBDA or not (is_name(value) or value in (")", "]"))


def _opening_angle(code: Code, closer: int) -> int | None:
    """The `<` that a `>` closes, if it closes one."""
    depth, at = 0, closer
    for _ in range(_LONGEST_TYPE):
        word = code.words[at]
        if at <= 0 or word in ("(", "[", "{", ";", "&&", "||"):
            break
        depth += (word == ">") - (word == "<")
        if not depth:
            return at
        at = min(at, code.mates[at]) - 1
    return None


def _in_parameters(code: Code, opener: int) -> list[int]:
    """The positions of `&&` in a list of parameters, but for those in default values."""
    found, is_default = [], False
    for at in code.level(opener + 1, code.mates[opener]):
        word = code.words[at]
        is_default = word == "=" or (is_default and word != ",")
        if word == "&&" and not is_default:
            found.append(at)
    return found
