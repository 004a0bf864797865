"""Where the functions of C and C++ are, among namespaces, classes, macros and data."""

from bisect import bisect_left
from typing import NamedTuple

from defectscan.metrics.braces.c_heads import CLASSES, STATEMENTS, Declarations, is_macro
from defectscan.metrics.code import Code, is_name
from defectscan.metrics.names import bounded
from defectscan.metrics.reading import ANONYMOUS

_ENDS = frozenset((";", "{"))
_LOCAL_CLASS_ENDS = _ENDS | CLASSES | {"="}
_BEFORE_REQUIREMENTS = frozenset(("requires", "&&", "||", "!", "="))


class _Scope(NamedTuple):
    """A stretch of declarations."""

    start: int
    end: int
    prefix: str = ""
    is_in_function: bool = False


class Outline:
    def __init__(self, code: Code, is_cpp: bool) -> None:
        self._code = code
        self._words = code.words
        self._is_cpp = is_cpp
        self._declarations = Declarations(code, is_cpp)
        self._classes = list(code.find(CLASSES)) if is_cpp else []
        self._unread = [_Scope(0, code.size)]
        # Stretches of code that runs, and within them the heads of local classes' methods.
        self.bodies: list[tuple[int, int]] = []
        self.signatures: list[tuple[int, int]] = []

    def read(self) -> None:
        while self._unread:
            self._read_scope(self._unread.pop())

    def _read_scope(self, scope: _Scope) -> None:
        code, words = self._code, self._words
        since = start = at = scope.start
        while (brace := code.forward(at, _ENDS, {})) < scope.end:
            if words[brace] != "{":
                if words[start] in STATEMENTS and words[start] != "catch":
                    code.question_stray(start)
                    self.bodies.append((start, brace))
                start = at = brace + 1
                continue
            if self._is_cpp and self._opens_requirements(brace):
                at = code.after(brace)
                continue
            head_end = brace
            if brace == start and words[brace - 1] == ";":
                start, head_end = self._old_style_head(since, brace)
            head = self._declarations.head(start, head_end)
            since = start = at = self._read_braces(head, brace, scope)

    def _opens_requirements(self, brace: int) -> bool:
        words, parameters = self._words, self._code.mates[brace - 1]
        return words[brace - 1] == "requires" or (
            words[parameters - 1 : parameters + 1] == ["requires", "("]
            and words[parameters - 2] in _BEFORE_REQUIREMENTS
        )

    def _old_style_head(self, since: int, brace: int) -> tuple[int, int]:
        """Before 1989, parameters were declared between a function's head and its body."""
        code, words = self._code, self._words
        for at in reversed(list(code.level(since, brace))):
            if words[at] == "(" and is_name(words[at - 1]) and is_name(words[code.after(at)]):
                names = words[at + 1 : code.mates[at]]
                if names and all(word == "," for word in names[1::2]):
                    return max(since, code.backward(at, (";", "}"))), code.after(at)
        return brace, brace

    def _read_braces(self, head: list[int], brace: int, scope: _Scope) -> int:
        """Read the declaration that a brace is in, and give where the next one starts."""
        code, words = self._code, self._words
        spelled = [words[at] for at in head]
        inside = scope._replace(start=brace + 1, end=code.mates[brace])
        is_linkage = words[brace - 2] == "extern" and words[brace - 1].startswith('"')
        if is_linkage or (self._is_cpp and ("namespace" in spelled or spelled == ["export"])):
            self._unread.append(inside)
        elif "=" in spelled and "operator" not in spelled and not self._follows_macro(spelled):
            # Data, which may hold lambdas.
            end = code.forward(brace, (";",), {})
            if ";" in words[brace:end]:
                self.bodies.append((brace, end))
                code.top_level.values.append((brace, end))
            return end
        elif (name := self._declarations.class_name(spelled)) is not None:
            if "enum" not in spelled:
                self._unread.append(
                    inside._replace(prefix=bounded(scope.prefix + (name and name + "::")))
                )
        elif "(" in spelled:
            return self._read_function(head, spelled, brace, scope)
        elif words[code.after(brace)] not in (";", ","):
            self._read_unknown(head, brace, scope)
        return code.after(brace)

    def _follows_macro(self, spelled: list[str]) -> bool:
        """In C, `x = MACRO` with no semicolon may come before a function."""
        return not self._is_cpp and spelled[-1] == "(" and is_name(spelled[-2])

    def _read_function(self, head: list[int], spelled: list[str], brace: int, scope: _Scope) -> int:
        code, words = self._code, self._words
        body = brace
        if ":" in spelled and "(" in spelled[: (colon := spelled.index(":"))]:
            # A constructor's initialisers may have braces of their own.
            body, head = head[colon], head[:colon]
            while words[brace - 1] not in (")", "}", "...") and words[code.after(brace)] in (
                ",",
                "{",
                "...",
            ):
                following = code.forward(code.after(brace), _ENDS, {})
                if words[following] != "{":
                    break
                brace = following
        end = code.after(brace)
        while words[end] == "catch" and self._is_cpp:
            end = code.after(code.after(end + 1))

        # `int size GUARDED_BY(lock){0};` is data.
        if words[end] == ";" and brace + 2 < end < brace + 20 and words[end - 2] not in (";", "}"):
            return end
        if not (found := self._declarations.function(head, scope.prefix)):
            self._read_unknown(head, brace, scope)
            return end
        first, (name, named_at) = found
        code.add_function(scope.prefix + name, first, named_at, body, end - 1)
        self.bodies.append((body, end))
        if scope.is_in_function:
            self.signatures.append((first, body))
        self._find_local_classes(brace, end, scope.prefix + name)
        return end

    def _read_unknown(self, head: list[int], brace: int, scope: _Scope) -> None:
        """Braces after something that is neither a function's head nor a type's."""
        code, words = self._code, self._words
        end = code.after(brace)
        last = words[head[-1]] if head and words[head[0]] not in STATEMENTS else ""
        if is_macro(last) and self._holds_a_function(brace):
            self._unread.append(scope._replace(start=brace + 1, end=code.mates[brace]))
            return
        if ";" not in words[brace:end]:
            return
        if is_macro(last):
            code.add_function(scope.prefix + last, head[-1], head[-1], brace, end - 1)
        else:
            code.question_stray(brace)
        self.bodies.append((head[0] if head else brace, end))

    def _holds_a_function(self, brace: int) -> bool:
        """Whether a macro that opens these braces stands for a namespace."""
        code, words = self._code, self._words
        inside = [words[at] for at in code.level(brace + 1, code.mates[brace])]
        return "{" in inside and STATEMENTS.isdisjoint(inside)

    def _find_local_classes(self, start: int, end: int, owner: str) -> None:
        code, words, classes = self._code, self._words, self._classes
        index = bisect_left(classes, start)
        while index < len(classes) and (key := classes[index]) < end:
            index += 1
            brace = code.forward(key + 1, _LOCAL_CLASS_ENDS, {})
            is_definition = brace <= key + 2 or words[key + 2] in (":", "final")
            if words[brace] == "{" and is_definition and words[key - 1] != "enum":
                name = words[key + 1] if key + 1 < brace else ANONYMOUS
                self._unread.append(
                    _Scope(brace + 1, code.mates[brace], bounded(f"{owner}::{name}::"), True)
                )
                index = bisect_left(classes, code.mates[brace])
