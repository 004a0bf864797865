"""Java. A lambda is part of the method that holds it, and an anonymous class has its own."""

from bisect import bisect_left

from defectscan.metrics.braces import lexing
from defectscan.metrics.braces.heads import Heads
from defectscan.metrics.braces.java_switches import last_cases, note_guards
from defectscan.metrics.braces.statements import DECIDING, Statements, note_calls
from defectscan.metrics.code import Code, is_name
from defectscan.metrics.names import bounded
from defectscan.metrics.reading import ANONYMOUS, Reading

_TOKEN = lexing.pattern(
    r"[(),;{}\[\]]",
    lexing.NAME,
    lexing.COMMENT,
    r'"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?',
    lexing.STRING,
    lexing.NUMBER,
    lexing.SYMBOL,
)
_OPERATORS = lexing.PUNCTUATION | frozenset(
    "abstract assert boolean break byte case catch char class continue default do double else "
    "enum extends final finally float for if implements import instanceof int interface long "
    "native new package private protected public return short static strictfp switch "
    "synchronized throw throws transient try void volatile while".split()
)
_TYPES = frozenset(("class", "interface", "enum", "record"))
_MAY_OPEN_A_CLASS = _TYPES | {"new"}
_STATEMENTS = frozenset("if else for while do switch try return throw".split())
_MEMBER_ENDS = frozenset((";", "{", "="))
_CREATION_ENDS = frozenset(("(", "[", "{", ";", "new"))


def read(text: str, dialect: str) -> Reading:
    code = Code(lexing.gather(_TOKEN.findall(text)))
    _JavaOutline(code).read()
    words = code.words
    deciding = [
        at
        for at in code.find(DECIDING - {"goto", "co_return"})
        if words[at] != "?" or not (words[at + 1] in (">", ",", "extends") or words[at - 1] in "<,")
    ]
    Statements(code, frozenset(last_cases(code))).read(reversed(deciding))
    note_guards(code)
    note_calls(code, _OPERATORS, generic=True)
    return code.reading(_OPERATORS)


class _JavaOutline:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._words = code.words
        self._heads = Heads(code)
        self._openings = list(code.find(_MAY_OPEN_A_CLASS))
        # The bodies of classes that are still to be read, each with its prefix and its keyword.
        self._classes = [(0, code.size, "", "")]

    def read(self) -> None:
        while self._classes:
            self._read_members(*self._classes.pop())

    def _read_members(self, start: int, end: int, prefix: str, kind: str) -> None:
        code, words = self._code, self._words
        if kind == "enum":
            start = self._read_constants(start, prefix)
        while (stop := code.forward(start, _MEMBER_ENDS, {})) < end:
            if words[start] in _STATEMENTS:
                code.question_stray(start)
            if words[stop] == "=":
                last = code.forward(stop, (";",), {})
                if "->" in words[stop:last]:
                    code.top_level.values.append((stop, last))
                self._find_classes(stop, last, prefix + words[stop - 1] + ".")
                start = last + 1
            elif words[stop] == "{":
                self._read_member(self._without_annotations(start, stop), stop, prefix, kind)
                start = code.after(stop)
            else:
                start = stop + 1

    def _read_constants(self, start: int, prefix: str) -> int:
        code, words = self._code, self._words
        end, name = code.forward(start, (";",), {}), ""
        for at in code.level(start, end):
            if words[at] == "{":
                self._classes.append((at + 1, code.mates[at], bounded(f"{prefix}{name}."), ""))
            elif words[at] == "(":
                self._find_classes(at, code.mates[at], bounded(f"{prefix}{name}."))
            else:
                name = words[at]
        return end

    def _without_annotations(self, at: int, end: int) -> list[int]:
        code, words = self._code, self._words
        head = []
        while at < end:
            if words[at] == "@" and words[at + 1] != "interface":
                at += 2
                while words[at] == ".":
                    at += 2
                at = code.after(at) if words[at] == "(" else at
            else:
                head.append(at)
                at = code.after(at)
        return head

    def _read_member(self, head: list[int], brace: int, prefix: str, kind: str) -> None:
        code, words = self._code, self._words
        spelled = [words[at] for at in head]
        if not _TYPES.isdisjoint(spelled) and any(self._open_type(at, prefix) for at in head):
            return
        if "default" in spelled[1:] and words[brace - 1] == "default":
            return
        name, named_at = None, 0
        if "(" in spelled[1:]:
            parameters = spelled.index("(", 1)
            if found := self._heads.judge(head[parameters - 1 : parameters + 1]):
                name, named_at = found
        elif kind == "record" and head and prefix.endswith(spelled[-1] + "."):
            name, named_at = spelled[-1], head[-1]

        if name and name not in _OPERATORS:
            code.add_function(prefix + name, head[0], named_at, brace, code.mates[brace])
            prefix += name + "."
        elif spelled in ([], ["static"]) and prefix:
            code.top_level.statements.append((head[0] if head else brace, code.after(brace)))
        elif "module" not in spelled:
            code.question_stray(brace)
        self._find_classes(brace, code.mates[brace], prefix)

    def _open_type(self, at: int, prefix: str) -> int:
        """If a type is declared here, put it by, and give the position of its end."""
        code, words = self._code, self._words
        kind, name = words[at : at + 2]
        if kind not in _TYPES or words[at - 1] == "." or not is_name(name):
            return 0
        if kind == "record" and (words[at + 2] not in ("(", "<") or name in _OPERATORS):
            return 0
        brace = code.forward(at + 2, _MEMBER_ENDS | {"class", "interface", "enum", "record"}, {})
        if words[brace] != "{":
            return 0
        self._classes.append((brace + 1, code.mates[brace], bounded(f"{prefix}{name}."), kind))
        return code.mates[brace]

    def _find_classes(self, start: int, end: int, prefix: str) -> None:
        """Put by the local and anonymous classes in a stretch of code."""
        code, words, openings = self._code, self._words, self._openings
        # An anonymous class's arguments are searched, and then its body is passed over.
        bodies: list[int] = []
        index = bisect_left(openings, start)
        while index < len(openings) and (at := openings[index]) < end:
            if bodies and at > bodies[-1]:
                index = max(index, bisect_left(openings, code.mates[bodies.pop()]))
                continue
            index += 1
            if words[at] != "new":
                index = max(index, bisect_left(openings, self._open_type(at, prefix)))
                continue
            arguments = code.forward(at + 1, _CREATION_ENDS, {})
            while words[arguments] == "[" and "<" in words[max(at, arguments - 30) : arguments]:
                arguments = code.forward(code.after(arguments), _CREATION_ENDS, {})
            brace = code.after(arguments)
            if words[arguments] == "(" and words[brace] == "{" and words[at - 1] != "::":
                path = words[at + 1 : code.forward(at + 1, _CREATION_ENDS | {"<"}, {})]
                name = path[-1] if path else ANONYMOUS
                self._classes.append(
                    (brace + 1, code.mates[brace], bounded(f"{prefix}{name}."), "")
                )
                bodies.append(brace)
