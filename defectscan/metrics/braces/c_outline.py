"""Where the functions of C and C++ are, among namespaces, classes, macros and data."""

import re
from bisect import bisect_left

from defectscan.metrics.braces.heads import Head, Heads
from defectscan.metrics.code import Code, is_name
from defectscan.metrics.reading import ANONYMOUS

_CLASSES = frozenset(("class", "struct", "union"))
_ACCESS = frozenset(("public", "protected", "private", "signals", "slots", "Q_SLOTS", "Q_SIGNALS"))
# Words whose parentheses hold no parameters.
_SPECIFIERS = frozenset(
    "__attribute__ __attribute __declspec alignas _Alignas decltype typeof __typeof__ noexcept "
    "throw explicit requires asm __asm __asm__ _Pragma __pragma _Atomic sizeof".split()
)
_QUALIFIERS = frozenset("const volatile override final noexcept try & && ->".split())
_STATEMENTS = frozenset("if else for while do switch return catch case".split())
_BUILT_IN = frozenset("void int char long short unsigned signed float double bool".split())
_ENDS = frozenset((";", "{"))
_LOCAL_ENDS = _ENDS | _CLASSES | {"="}
_LONGEST_HEAD = 400


class Outline:
    def __init__(self, code: Code, is_cpp: bool) -> None:
        self._code = code
        self._words = code.words
        self._is_cpp = is_cpp
        self._heads = Heads(code)
        self._classes = list(code.find(_CLASSES)) if is_cpp else []
        # Stretches of code that runs, and within them the heads of local classes' methods.
        self.bodies: list[tuple[int, int]] = []
        self.signatures: list[tuple[int, int]] = []
        # Stretches of declarations that are still to be read, with their prefix, and whether in a body.
        self._scopes = [(0, code.size, "", False)]

    def read(self) -> None:
        while self._scopes:
            self._read_scope(*self._scopes.pop())

    def _read_scope(self, start: int, end: int, prefix: str, is_local: bool) -> None:
        code, words = self._code, self._words
        # In the old style, parameters are declared between a head and its body.
        old_head = at = start
        while (at := code.forward(at, _ENDS, {})) < end:
            if words[at] != "{":
                start = at = at + 1
                continue
            if at == start and words[at - 1] == ";" and not self._is_cpp:
                start = self._old_style_head(old_head, at)
            start = old_head = at = self._read_braces(start, at, prefix, is_local)

    def _old_style_head(self, start: int, brace: int) -> int:
        code, words = self._code, self._words
        for at in reversed(list(code.level(start, brace))):
            if words[at] == "(" and is_name(words[at - 1]) and is_name(words[code.after(at)]):
                names = words[at + 1 : code.mates[at]]
                if names and all(word == "," for word in names[1::2]):
                    return max(start, code.backward(at, (";", "}")))
        return brace

    def _read_braces(self, start: int, brace: int, prefix: str, is_local: bool) -> int:
        """Read a declaration up to a brace. Give where the next one starts."""
        code, words = self._code, self._words
        head = self._head(start, brace)
        spelled = [words[at] for at in head]
        after = code.after(brace)
        if (self._is_cpp and "namespace" in spelled) or words[brace - 2] == "extern":
            self._scopes.append((brace + 1, code.mates[brace], prefix, is_local))
        elif "=" in spelled and "operator" not in spelled:
            # Data, which may hold lambdas.
            end = code.forward(brace, (";",), {})
            if ";" in words[brace:end]:
                self.bodies.append((brace, end))
            return end
        elif (name := self._class_name(head, spelled)) is not None:
            if self._is_cpp and "enum" not in spelled:
                inner = f"{prefix}{name}::" if name else prefix
                self._scopes.append((brace + 1, code.mates[brace], inner, is_local))
        elif "(" in spelled:
            return self._read_function(head, spelled, brace, prefix, is_local)
        elif ";" in words[brace:after] and words[after] != ";":
            self._read_unknown(head, brace, prefix)
        return after

    def _head(self, start: int, brace: int) -> list[int]:
        """The tokens before a brace, without labels, attributes and `template <...>`."""
        code, words = self._code, self._words
        head: list[int] = []
        at = start
        while at < brace:
            word = words[at]
            if word == "template" and words[at + 1] == "<":
                at, head = self._past_angles(at + 1, brace), []
            elif word == ":" and words[at - 1] in _ACCESS:
                at, head = at + 1, []
            elif word in _SPECIFIERS and words[at + 1] == "(":
                at = code.after(at + 1)
            else:
                if word != "[" or words[at + 1] != "[":
                    head.append(at)
                at = code.after(at)
        return head

    def _past_angles(self, at: int, end: int) -> int:
        depth = 0
        for position in self._code.level(at, end):
            depth += {"<": 1, ">": -1}.get(self._words[position], 0)
            if not depth:
                return position + 1
        return at + 1

    def _outside_angles(self, head: list[int]) -> list[int]:
        words, kept, depth = self._words, [], 0
        for at in head:
            if words[at] == "<" and words[at - 1] != "operator":
                depth += 1
            elif words[at] == ">" and depth:
                depth -= 1
            elif not depth:
                kept.append(at)
        return kept

    def _class_name(self, head: list[int], spelled: list[str]) -> str | None:
        """The name of the type that this head defines, which may be empty, or else None."""
        if _CLASSES.isdisjoint(spelled) and "enum" not in spelled:
            return None
        words = self._words
        head = self._outside_angles(head)
        keys = [i for i, at in enumerate(head) if words[at] in _CLASSES or words[at] == "enum"]
        if not keys:
            return None
        rest = [words[at] for at in head[keys[-1] + 1 :]]
        rest = rest[: rest.index(":")] if ":" in rest else rest
        if "(" in rest:
            # Only a macro may have parentheses here, and the name comes after it.
            last = rest[-1]
            if rest.index("(") > 1 or (last in _QUALIFIERS and last != "final"):
                return None
            if last == "(" and not rest[0].isupper():
                return None
        names = [word for word in rest if is_name(word) and word != "final"]
        return names[-1] if names else ""

    def _read_function(
        self, head: list[int], spelled: list[str], brace: int, prefix: str, is_local: bool
    ) -> int:
        code, words = self._code, self._words
        body_start = brace
        if ":" in spelled and "(" in spelled[: spelled.index(":")]:
            # A constructor's initialisers may have braces of their own.
            body_start, head = head[spelled.index(":")], head[: spelled.index(":")]
            while words[brace - 1] not in (")", "}", "...", "try") and words[brace] == "{":
                following = code.forward(code.after(brace), _ENDS, {})
                if words[following] != "{":
                    break
                brace = following
        elif words[brace - 1] == "requires" or words[code.after(brace)] == "{":
            brace = code.after(brace) if "requires" in spelled else brace
        end = code.after(brace)
        while words[end] == "catch" and self._is_cpp:
            end = code.after(code.after(end + 1))

        first, found = self._judge(head[-_LONGEST_HEAD:], prefix)
        if found is None:
            self._read_unknown(head, brace, prefix)
            return end
        name = prefix + found.name
        code.add_function(name, first, found.named_at, end - 1)
        self.bodies.append((body_start, end))
        if is_local:
            self.signatures.append((first, body_start))
        self._find_local_classes(brace, end, name)
        return end

    def _judge(self, head: list[int], prefix: str) -> tuple[int, Head | None]:
        """The first token of the function and its name, with macros on either side cut off."""
        code, words = self._code, self._words
        plain = self._outside_angles(head)
        groups = [i for i, at in enumerate(plain) if words[at] == "(" and i]
        if not groups or words[plain[0]] in _STATEMENTS:
            return 0, None
        chosen = groups[0]
        for previous, group in zip(groups, groups[1:], strict=False):
            between = [words[at] for at in plain[previous + 1 : group]]
            owner = words[plain[previous - 1]]
            if "->" in between or "requires" in between:
                break
            is_annotation = between and _is_macro(between[-1]) and not (
                _is_macro(owner) and _QUALIFIERS.isdisjoint(between)
                and not prefix.endswith(owner + "::")
            )
            if not is_annotation and (between or owner == "operator"):
                chosen = group
        opener = plain[chosen]
        earlier = [group for group in groups if group < chosen and words[plain[group - 1]] != "operator"]
        first = plain[earlier[-1] + 1] if earlier else head[0]
        kept = [at for at in plain[: chosen + 1] if at >= first]

        # `int (*pick(int which))(int)` and `int (name)(void)` have the name in parentheses.
        while words[opener + 1] in ("*", "&") or (
            words[code.after(opener)] in "([" and words[opener - 1] in _BUILT_IN | {"*"}
        ):
            inner = list(code.level(opener + 1, code.mates[opener]))
            inner_groups = [at for at in inner if words[at] == "("]
            opener = inner_groups[0] if inner_groups else code.after(opener)
            kept = [*(at for at in inner if at < opener), opener]
            if not inner_groups:
                break
        if words[opener] != "(":
            return 0, None
        # lizard starts a name anew at each word, so it needs the last few only.
        start = len(kept) - 2
        if "operator" in (spelled := [words[at] for at in kept]):
            start = spelled.index("operator")
        while start > 0 and spelled[start - 1] in ("::", "~"):
            start -= 1 if spelled[start - 1] == "~" else 2
        kept = kept[max(start, 0) :]
        found = self._heads.judge([at for at in kept if words[at] != "~" or words[at - 1] == "operator"])
        if found is None or found.name in _STATEMENTS:
            return 0, None
        name = found.name
        if "operator" in spelled:
            name = re.sub(r"(?<=\W) | (?=\W)", "", name)
        elif words[opener - 2] == "~":
            scope, colons, last = name.rpartition("::")
            name = f"{scope}{colons}~{last}"
        elif first == opener - 1 and _is_macro(name) and not prefix.endswith(name + "::"):
            # A macro that defines a function, such as `TEST(Cart, Total)`, is named in full.
            name += "".join(words[opener : min(code.after(opener), opener + 12)])
        return first, Head(name, found.named_at)

    def _read_unknown(self, head: list[int], brace: int, prefix: str) -> None:
        """Braces that hold statements, after something that is not a function's head."""
        code, words = self._code, self._words
        end = code.after(brace)
        if head and words[head[-1]].isupper() and words[head[0]] not in _STATEMENTS:
            code.add_function(prefix + words[head[-1]], head[-1], head[-1], end - 1)
        elif ";" in words[brace:end]:
            code.tokens.question(code.tokens.lines[brace], "there is code outside any function")
        self.bodies.append((head[0] if head else brace, end))

    def _find_local_classes(self, start: int, end: int, owner: str) -> None:
        code, words, classes = self._code, self._words, self._classes
        index = bisect_left(classes, start)
        while index < len(classes) and (key := classes[index]) < end:
            brace = code.forward(key + 1, _LOCAL_ENDS, {})
            index += 1
            named = words[key + 1] if key + 1 < brace else ANONYMOUS
            is_definition = brace <= key + 2 or words[key + 2] in (":", "final")
            if words[brace] == "{" and is_definition and words[key - 1] != "enum":
                self._scopes.append((brace + 1, code.mates[brace], f"{owner}::{named}::", True))
                index = bisect_left(classes, code.mates[brace])


def _is_macro(word: str) -> bool:
    return (word.isupper() and len(word) > 2) or word.startswith("__")
