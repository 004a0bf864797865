"""A script's words. Each is one operand, followed by the tokens of any code that it holds."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left

from defectscan.metrics.reading import CLOSERS, FIELD_END, FIELD_START, Tokens, simplified

ARITHMETIC = "(("
OPERATORS = frozenset(
    """if then elif else fi for select in while until do done case esac function time coproc
    ( $( <( >( ` (( { [ [[ ! ; & | |& && || ;; ;& ;;& -> = += < > , ? : * ** / % + - ++ -- ~ ^ ==
    != =~ <= >= << >> -= *= /= %= &= |= ^= <<= >>=""".split()
)
_NOT_OPERANDS = OPERATORS | CLOSERS

_DOLLAR = r"\$\$|\$(?![({])"
_QUOTED = rf"\\.|\$'(?:[^'\\]++|\\.)*+'|'[^']*+'|{_DOLLAR}"
# The text that has no meaning to us, by what it stands in. `<<` stands for a here-document.
_PLAIN = {
    inside: re.compile(f"(?:{text})*+", re.DOTALL)
    for inside, text in {
        "": rf"""[^ \t\n|&;()<>"'`$\\]++|{_QUOTED}""",
        '"': rf'[^"`$\\]++|\\.|{_DOLLAR}',
        "${": rf"""[^}}"'`$\\]++|'[^'\n]*+'|'|{_QUOTED}""",
        "(": rf"""[^()"'`$\\]++|{_QUOTED}""",
        "<<": rf"[^`$\\]++|\\.|{_DOLLAR}",
    }.items()
}
_ENDS = {'"': '"', "${": "}", "(": ")"}
_SPECIAL = re.compile(r"[$<>]\(|\$\{|.?", re.DOTALL)
_BACKQUOTED = re.compile(r"(?:[^`\\]++|\\.)*+", re.DOTALL)
_TERM = re.compile(
    r"(?:\s|\\\n)*+(\$?[\w#]++|\+\+|--|\*\*|&&|\|\||(?:<<|>>|[-+*/%&|^!=<>])=?|.?)", re.DOTALL
)
_PARENTHESIS = re.compile(r"[()]")
_LONGEST_ARITHMETIC = 2000
# It stands in a word for the code that was there.
_HOLE = "{}"


class ShellWords(ABC):
    def __init__(self, text: str) -> None:
        self.tokens = Tokens()
        self._text = text
        self._at = 0
        # Where the text ends, or the here-document or the backquotes that are being read.
        self._end = len(text)
        self._line_ends = [-1, *(found.start() for found in re.finditer("\n", text))]

    @abstractmethod
    def read_commands(self, is_nested: bool = False) -> None:
        """Read to the end, or if `is_nested` to the parenthesis that ends the substitution."""

    def _line(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset)

    def _add(self, word: str, offset: int) -> None:
        self.tokens.words.append(word)
        self.tokens.lines.append(bisect_left(self._line_ends, offset))

    def _operand(self, word: str, offset: int) -> None:
        self._add(f"`{word}`" if word in _NOT_OPERANDS else word, offset)

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str]:
        """Step over a pattern that always matches."""
        found = pattern.match(self._text, self._at, self._end)
        assert found
        self._at = found.end()
        return found

    def _word(self, outermost: str = "", is_regex: bool = False) -> None:
        start, place = self._at, len(self.tokens.words)
        self._add("", start)
        parts, inside = [], [outermost]
        while True:
            parts.append(self._match(_PLAIN[inside[-1]])[0])
            at = self._at
            special = self._match(_SPECIAL)[0]
            if special in ("$(", "<(", ">(", "`"):
                if is_quoted := any(inside):
                    self._add(FIELD_START, at)
                self._substitution(special, at)
                if is_quoted:
                    self._add(FIELD_END, self._at - 1)
                special = _HOLE
            elif special == _ENDS.get(inside[-1]):
                inside.pop()
            elif special in ('"', "${") or (
                # A pattern such as `@(a|b)` holds parentheses, as a regular expression does.
                special == "(" and (is_regex or inside[-1] or parts[-1].endswith(tuple("?*+@!")))
            ):
                inside.append(special)
            elif special == "'" or (not special and len(inside) > 1):
                self.tokens.question(self._line(start), "a string is never closed")
                parts.append(self._text[at : self._end])
                self._at = self._end
                break
            elif special != "\\" and not (is_regex and special == "|"):
                self._at = at
                break
            parts.append(special)
        word = "".join(parts)
        if "\n" in word:
            last = self._line(self._at - 1 - word.endswith("\\\n"))
            self.tokens.more_lines.append((place, self._line(start), last))
            word = word.removesuffix("\\\n")
        self.tokens.words[place] = f"`{word}`" if word in _NOT_OPERANDS else word or "''"

    def _substitution(self, opener: str, start: int) -> None:
        if opener == "$(" and self._is_arithmetic(start + 1):
            self._arithmetic(start + 1, "$((")
            return
        self._add(opener, start)
        if opener != "`":
            self.read_commands(is_nested=True)
            return
        outer_end, self._end = self._end, self._match(_BACKQUOTED).end()
        self._at = start + 1
        self.read_commands()
        if self._text.startswith("`", self._end, outer_end):
            self._add(simplified(")", "`"), self._end)
        self._at, self._end = min(self._end + 1, outer_end), outer_end

    def _is_arithmetic(self, start: int) -> bool:
        """Whether `((` stands here and ends in `))`. Otherwise it may open two subshells."""
        if not self._text.startswith("((", start):
            return False
        depth, end = 0, min(self._end, start + _LONGEST_ARITHMETIC)
        for found in _PARENTHESIS.finditer(self._text, start + 1, end):
            depth += 1 if found[0] == "(" else -1
            if not depth:
                return self._text.startswith(")", found.end())
        return True

    def _arithmetic(self, start: int, written: str = ARITHMETIC) -> None:
        self._add(simplified(ARITHMETIC, written), start)
        self._at, depth = start + 2, 2
        while depth and (found := self._match(_TERM))[1]:
            term, at = found[1], found.start(1)
            depth += (term == "(") - (term == ")")
            if self._text.startswith(("$(", "`"), at):
                self._at = at
                self._substitution(self._match(_SPECIAL)[0], at)
            elif term in ('"', "'") or self._text.startswith("${", at):
                self._at = at
                self._word()
            elif term in _NOT_OPERANDS and not term.isalpha() and term not in "[]{}":
                if depth > 1 or not depth:
                    self._add(term, at)
            else:
                self._operand(term, at)
