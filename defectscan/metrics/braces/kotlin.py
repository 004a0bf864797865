"""Kotlin. An accessor or `init` block is a function, and a lambda is part of its function."""

from functools import partial

from defectscan.metrics.braces import lexing
from defectscan.metrics.braces.kotlin_flow import STATEMENT_ENDS, note_flow, note_trailing_lambdas
from defectscan.metrics.braces.kotlin_lexing import pieces_of
from defectscan.metrics.braces.kotlin_lines import MODIFIERS, OPERATORS, ends_statement
from defectscan.metrics.braces.line_ends import mark_line_ends
from defectscan.metrics.braces.statements import note_calls
from defectscan.metrics.code import Code, is_name
from defectscan.metrics.limits import check_nesting
from defectscan.metrics.names import bounded
from defectscan.metrics.reading import ANONYMOUS, Reading

_DECLARING = frozenset("fun class interface object val var get set init constructor".split())
_STATEMENTS = frozenset(("if", "for", "while", "do", "return"))
_HEAD_ENDS = STATEMENT_ENDS | {"{", "=", "fun", "class", "interface", "object"}
_PROPERTY_ENDS = STATEMENT_ENDS | {"val", "var"}
_SIGNATURE_ENDS = _HEAD_ENDS | _DECLARING


def read(text: str, dialect: str) -> Reading:
    tokens = lexing.gather(pieces_of(text))
    mark_line_ends(tokens, partial(ends_statement, tokens.lines))
    code = Code(tokens)
    ends = note_flow(code)
    _KotlinOutline(code, ends).read()
    note_calls(code, OPERATORS, generic=True)
    note_trailing_lambdas(code, OPERATORS)
    _note_top_level(code, ends)
    if dialect == "kotlin":
        _question_statements(code, 0, code.size)
    for at in list(code.find(frozenset(";"))):
        code.words[at] = ""
    return code.reading(OPERATORS)


def _question_statements(code: Code, start: int, end: int) -> None:
    """In a stretch of declarations."""
    words = code.words
    for at in code.level(start, end):
        if words[at] not in _STATEMENTS or words[at - 1] not in ("", ";", "{", "<end>"):
            continue
        # An annotation on a line of its own may come before the `if` that is a function's body.
        if "@" not in words[max(0, code.mates[at - 2] - 2) : at]:
            code.question_stray(at)


def _note_top_level(code: Code, ends: dict[int, int]) -> None:
    """In a script, a statement at the top is a call."""
    words, end = code.words, 0
    for at in code.level(0, code.size):
        if (
            at >= end
            and words[at - 1] in ("", ";", "<end>")
            and words[at] not in OPERATORS
            and words[at] not in ("get", "set", "context", "constructor")
            and words[at + 1] in ("(", "{", ".")
        ):
            end = code.forward(at, STATEMENT_ENDS, ends)
            code.top_level.statements.append((at, end))


class _KotlinOutline:
    def __init__(self, code: Code, ends: dict[int, int]) -> None:
        self._code = code
        self._words = code.words
        self._ends = ends
        # The end and the prefix of each class and function around, and whether it is a class.
        self._scopes = [(len(code.words), "", True)]
        self._property = ""
        self._class_head_end = 0

    def read(self) -> None:
        code, words = self._code, self._words
        for at in code.find(_DECLARING):
            while self._scopes[-1][0] <= at:
                self._scopes.pop()
            word, is_member = words[at], self._scopes[-1][2]
            if words[at - 1] in (".", "?.", "::", "fun", "@") and word != "interface":
                continue
            if word == "fun":
                self._function(at)
            elif word in ("class", "interface", "object"):
                self._class(at)
            elif not is_member:
                continue
            elif word in ("val", "var"):
                self._property = words[self._name_end(at + 1, (":", "=", "by", "get")) - 1]
                end = code.forward(at + 1, _PROPERTY_ENDS, self._ends)
                if "{" in words[at:end]:
                    code.top_level.values.append((at, end))
            elif word == "init" and words[at + 1] == "{":
                self._add(word, at, at, at + 1)
            elif words[at + 1] == "(" and self._is_accessor_or_constructor(at):
                name = word if word == "constructor" else f"{self._property}.{word}"
                self._add(name, at, at, code.after(at + 1))

    def _is_accessor_or_constructor(self, at: int) -> bool:
        code, words = self._code, self._words
        if words[at] == "constructor":
            return self._scopes[-1][1] != "" and at > self._class_head_end
        inside = code.mates[at + 1] - at - 2
        takes = inside == 0 if words[at] == "get" else inside == 1 or words[at + 3] == ":"
        return takes and words[at - 1] not in ("=", "by", "(", ",", "{") and self._property != ""

    def _name_end(self, at: int, stops: tuple[str, ...]) -> int:
        """The first of `stops` outside type arguments."""
        depth = 0
        for position in self._code.level(at, min(at + 200, self._code.size)):
            word = self._words[position]
            depth += {"<": 1, ">": -1}.get(word, 0)
            is_receiver = word == "(" and self._words[self._code.after(position)] in (".", "?.")
            if depth <= 0 and ((word in stops and not is_receiver) or word in _HEAD_ENDS):
                return position
        return at

    def _function(self, at: int) -> None:
        code, words = self._code, self._words
        parameters = self._name_end(at + 1, ("(",))
        if words[parameters] != "(":
            return
        if parameters > at + 1 and is_name(words[parameters - 1]):
            self._add(words[parameters - 1].strip("`"), at, parameters - 1, code.after(parameters))
        else:
            name = words[at - 2] if words[at - 1] == "=" and is_name(words[at - 2]) else ANONYMOUS
            self._add(name, at, at, code.after(parameters))

    def _add(self, name: str, first: int, named_at: int, rest: int) -> None:
        """Add a function, if a body comes after `rest`."""
        code, words = self._code, self._words
        opening = body = code.forward(rest, _SIGNATURE_ENDS, {})
        if words[body] == "{":
            end = code.after(body)
        elif words[body] == "=":
            stops = STATEMENT_ENDS | {","} if words[named_at] == "fun" else STATEMENT_ENDS
            end = code.forward(body + 1, stops, self._ends)
            # An annotation on a line of its own belongs to what follows it.
            while (
                words[end] == ""
                and words[body + 1] == "@"
                and words[end - 1] in (")", words[body + 2])
            ):
                body, end = end, code.forward(end + 1, stops, self._ends)
        else:
            return
        while words[first - 1] in MODIFIERS:
            first -= 1
        name = self._scopes[-1][1] + name
        end = min(end, self._scopes[-1][0])
        code.add_function(name, first, named_at, opening, end - 1)
        self._enter(end, name, is_class=False)

    def _class(self, at: int) -> None:
        code, words = self._code, self._words
        brace = code.forward(at + 1, _HEAD_ENDS, {})
        while words[brace] == "" and brace < at + 30 and words[brace - 1] != "}":
            # A primary constructor may stand on a line of its own.
            following = code.forward(brace + 1, _HEAD_ENDS | {"constructor"}, {})
            is_annotation = words[following] == "" and words[brace + 1] == "@"
            if words[following] != "constructor" and not is_annotation:
                break
            brace = following if is_annotation else code.forward(following, _HEAD_ENDS, {})
        self._class_head_end = brace
        if words[brace] != "{":
            return
        _question_statements(code, brace + 1, code.mates[brace])
        name = words[at + 1 + (words[at + 1] == ":")].strip("`")
        prefix = self._scopes[-1][1]
        if words[at - 1] == "companion":
            name = prefix.removesuffix(".")
        else:
            name = prefix + (name if is_name(name) else ANONYMOUS)
        self._enter(code.after(brace), name, is_class=True)

    def _enter(self, end: int, name: str, is_class: bool) -> None:
        self._scopes.append((end, bounded(name + "."), is_class))
        check_nesting(len(self._scopes) - 1)
