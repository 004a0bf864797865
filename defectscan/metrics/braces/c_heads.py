"""What the tokens before a brace declare in C and C++, with macros on either side cut off."""

import re

from defectscan.metrics.braces.heads import Head, Heads
from defectscan.metrics.code import Code, is_name
from defectscan.metrics.names import LITERAL, as_shown, as_written, respelled

CLASSES = frozenset(("class", "struct", "union"))
STATEMENTS = frozenset("if else for while do switch return catch case".split())

_ACCESS = frozenset(("public", "protected", "private", "signals", "slots", "Q_SLOTS", "Q_SIGNALS"))
# Words whose parentheses hold no parameters.
_SPECIFIERS = frozenset(
    "__attribute__ __attribute __declspec alignas _Alignas decltype typeof __typeof__ noexcept "
    "throw explicit requires asm __asm __asm__ _Pragma __pragma _Atomic sizeof "
    "_BitInt typeof_unqual __typeof __typeof_unqual__".split()
)
_QUALIFIERS = frozenset("const volatile override final noexcept try & && ->".split())
_LOGICAL = frozenset(("&&", "||", "!"))
_ENDS_A_TYPE = frozenset("void int char long short unsigned signed float double bool *".split())
_SPACE_BY_SYMBOL = re.compile(r"(?<=\W) | (?=\W)")
_LITERAL = re.compile(r"""^\.?\d|["']""")
# A macro's arguments are part of the name of the function that it defines, up to this many tokens.
_MACRO_TOKENS = 16


def is_macro(word: str) -> bool:
    return (word.isupper() and len(word) > 2) or word.startswith("__")


class Declarations:
    """A head is a list of positions, in which an opening bracket stands for its whole group."""

    def __init__(self, code: Code, is_cpp: bool) -> None:
        self._code = code
        self._words = code.words
        self._operator = "operator" if is_cpp else None
        self._lizard = Heads(code, is_cpp)

    def head(self, start: int, end: int) -> list[int]:
        """Without access labels, attributes, `template <...>` and type arguments."""
        code, words = self._code, self._words
        head: list[int] = []
        angles: list[int] = []
        for at in code.level(start, end):
            word, before = words[at], words[at - 1]
            if word == "<" and before != self._operator:
                angles.append(len(head))
            elif word == ">" and angles:
                del head[angles.pop() :]
                if head and words[head[-1]] == "template":
                    del head[-1 if angles or words[head[-1] - 1] in ("::", ".") else 0 :]
                continue
            elif word == ":" and before in _ACCESS:
                head, angles = [], []
                continue
            elif (
                (word == "(" and before in _SPECIFIERS)
                or (word == "[" == words[at + 1])
                or (word in _SPECIFIERS and words[at + 1] == "(")
            ):
                continue
            head.append(at)
        return head

    def class_name(self, spelled: list[str]) -> str | None:
        """The name of the type that a head defines, which may be empty, or else None."""
        if CLASSES.isdisjoint(spelled) and "enum" not in spelled:
            return None
        key = max(index for index, word in enumerate(spelled) if word in CLASSES or word == "enum")
        if "->" in spelled[:key]:
            return None
        rest = spelled[key + 1 :]
        rest = rest[: rest.index(":")] if ":" in rest else rest
        if "(" in rest:
            # Only a macro may have parentheses here, and it comes before the name.
            last = rest[-1]
            if "*" in rest or "&" in rest or not is_macro(rest[rest.index("(") - 1]):
                return None
            if last in _QUALIFIERS - {"final"} or (last == "(" and not is_macro(rest[0])):
                return None
        names = [word for word in rest if is_name(word) and word != "final"]
        return names[-1] if names else ""

    def function(self, head: list[int], prefix: str) -> tuple[int, Head] | None:
        """The first token of the function that a head defines, and its name."""
        words = self._words
        groups = [
            index
            for index, at in enumerate(head)
            if words[at] == "("
            and index
            and (words[at - 1] not in _LOGICAL or words[at - 2] == self._operator)
        ]
        if not groups or words[head[0]] in STATEMENTS:
            return None
        chosen = self._parameters(head, groups, prefix)
        earlier = [i for i in groups if i < chosen and words[head[i - 1]] != self._operator]
        start = earlier[-1] + 1 if earlier else 0
        first, opener = head[start], head[chosen]
        kept = self._out_of_parentheses(head[start : chosen + 1])
        found = self._lizard.judge(self._name_and_parameters(kept)) if kept else None
        if found is None or found.name in STATEMENTS:
            return None

        name = found.name
        if " " in name:
            name = _SPACE_BY_SYMBOL.sub("", name)
        elif words[opener - 2] == "~":
            scope, colons, last = name.rpartition("::")
            name = f"{scope}{colons}~{last}"
        elif first == opener - 1 and is_macro(name) and not prefix.endswith(name + "::"):
            name += self._arguments(opener)
        if wrapped := self._wrapped_name(opener, first):
            scope = found.name.removesuffix(words[opener - 1])
            name = respelled(as_written(name), scope + wrapped)
        return first, Head(name, found.named_at)

    def _arguments(self, opener: int) -> str:
        """Those of a macro, as part of a name."""
        spelled = self._words[opener : min(self._code.after(opener), opener + _MACRO_TOKENS)]
        shown = [LITERAL if _LITERAL.search(word) else word for word in spelled]
        return respelled("".join(spelled), "".join(shown))

    def _wrapped_name(self, opener: int, first: int) -> str | None:
        """The name in `int PREFIX(scan)(int a)` or `int scan OF((int a))`, beside its macro."""
        code, words = self._code, self._words
        macro, end = words[opener - 1], code.after(opener)
        if not macro.isupper() or words[opener + 1] in ("*", "&"):
            return None
        if words[end] == "(":
            if end == opener + 3 and is_name(words[opener + 1]):
                return words[opener + 1]
            return macro + as_shown(self._arguments(opener))
        is_doubled = words[opener + 1] == "(" and code.after(opener + 1) == end - 1
        if is_doubled and first < opener - 2 and is_name(words[opener - 2]):
            return words[opener - 2]
        return None

    def _parameters(self, head: list[int], groups: list[int], prefix: str) -> int:
        """Which parentheses hold the parameters, where macros have theirs too."""
        words = self._words
        chosen = previous = groups[0]
        for group in groups[1:]:
            between = [words[at] for at in head[previous + 1 : group]]
            owner = words[head[chosen - 1]]
            if "->" in between or "requires" in between or self._is_contract(between):
                break
            if not between:
                is_better = owner == self._operator
            elif is_macro(between[-1]):
                is_constructor = prefix.endswith(owner + "::")
                is_better = (
                    is_macro(owner) and _QUALIFIERS.isdisjoint(between) and not is_constructor
                )
            else:
                is_better = True
            chosen, previous = group if is_better else chosen, group
        return chosen

    @staticmethod
    def _is_contract(between: list[str]) -> bool:
        return between[-1:] in (["pre"], ["post"]) and _QUALIFIERS.issuperset(between[:-1])

    def _out_of_parentheses(self, head: list[int]) -> list[int]:
        """In `int (*pick(int))(int)` and `int (abs)(int)`, the name is in the first group."""
        code, words = self._code, self._words
        opener = head[-1]
        while words[opener + 1] in ("*", "&") or (
            words[code.after(opener)] == "(" and self._holds_a_name(opener)
        ):
            inner = list(code.level(opener + 1, code.mates[opener]))
            groups = [at for at in inner if words[at] == "("]
            opener = groups[0] if groups else code.after(opener)
            head = [*(at for at in inner if at < opener), opener]
            if not groups:
                break
        return head if words[opener] == "(" else []

    def _holds_a_name(self, opener: int) -> bool:
        before = self._words[opener - 1]
        return before in _ENDS_A_TYPE or (not is_macro(before) and before != self._operator)

    def _name_and_parameters(self, head: list[int]) -> list[int]:
        """lizard starts a name anew at each word, so it is quicker without the return type."""
        spelled = [self._words[at] for at in head]
        if self._operator in spelled:
            start = spelled.index("operator")
        else:
            head = [at for at, word in zip(head, spelled, strict=True) if word != "~"]
            spelled = [word for word in spelled if word != "~"]
            start = len(head) - 2
        while start > 1 and spelled[start - 1] == "::":
            start -= 2
        return head[max(start, 0) :]
