"""A script's tokens. A word such as `done` is a keyword only where a command may start.

Every command ends in the token `;`, whether a semicolon or a line break is written.
"""

import re
from enum import Enum, auto
from typing import NamedTuple

from defectscan.metrics.reading import UNQUOTED, simplified
from defectscan.metrics.shell.words import OPERATORS, ShellWords

# It stands for the parenthesis that ends a pattern of `case`, which closes no other.
PATTERN_END = "->"
ARM_ENDS = (";;", ";&", ";;&")

_NEXT = re.compile(
    r"""(?x) (?:[ \t]|\\\n)*+
    (?: (?P<comment> \#.*+ )
      | (?P<redirection> \d*+(?:<<[<-]?|>>|[<>]&|<>|>\||[<>](?!\()) | &>>? )
      | (?P<operator> \n | ;;& | ;[;&]? | && | \|[|&]? | [&|()] )
      | (?P<bare> [^ \t\n|&;()<>"'`$\\]++ (?![$"'`]|\\[^\n]|\\\n\S|(?<=[?*+@!])\() | !(?=\() )
      | (?P<word> (?=.) ) | )"""
)
_BLANKS = re.compile(r"(?:[ \t]|\\\n)*+")
_ASSIGNMENT = re.compile(r"([^\W\d]\w*+(?:\[[^\]\n]{0,200}+\])?)(\+?=)")
_NO_PARAMETERS = re.compile(r"[ \t]*+\([ \t]*+\)")
_QUOTING = re.compile(r"""\\(.)|["']""")
_TEST_OPERATOR = re.compile(r"-[a-zA-Z]|-(?:eq|ne|[lg][te]|[no]t|ef)|[=!]=?|=~")
# The start of a word that is no variable, option or number.
_PLAIN_TEXT = re.compile(r"(?!\d+$)[\w@#:./]")
_DECLARING = frozenset(("local", "export", "declare", "typeset", "readonly"))


class _Expected(Enum):
    """What the next word is."""

    COMMAND = auto()
    # After an assignment or a redirection: a command's name, but no keyword.
    NAME = auto()
    ARGUMENT = auto()
    # An argument that may be an assignment, as those of `local` are.
    DECLARED = auto()
    # An argument of `[` or `test`, and a word within `[[ ]]`.
    TESTED = auto()
    CONDITION = auto()
    # After a compound command, where only a keyword may follow.
    KEYWORD = auto()
    VARIABLE = auto()
    VALUES = auto()
    SUBJECT = auto()
    ARMS = auto()
    PATTERN = auto()
    FUNCTION = auto()


_AFTER_KEYWORD = {
    **dict.fromkeys("if then elif else while until do { ! time coproc".split(), _Expected.COMMAND),
    **dict.fromkeys(("fi", "done", "esac", "}"), _Expected.KEYWORD),
    **dict.fromkeys(("for", "select"), _Expected.VARIABLE),
    "case": _Expected.SUBJECT,
    "function": _Expected.FUNCTION,
    "[[": _Expected.CONDITION,
}
_AFTER_NAME = {
    **dict.fromkeys(_DECLARING, _Expected.DECLARED),
    **dict.fromkeys(("[", "test"), _Expected.TESTED),
}
_AFTER_WORD = {
    _Expected.VARIABLE: _Expected.VALUES,
    _Expected.SUBJECT: _Expected.ARMS,
    _Expected.KEYWORD: _Expected.ARGUMENT,
}
_STARTS = (_Expected.COMMAND, _Expected.NAME)
_IN_A_COMMAND = (
    _Expected.NAME,
    _Expected.ARGUMENT,
    _Expected.DECLARED,
    _Expected.TESTED,
    _Expected.KEYWORD,
)


class _HereDocument(NamedTuple):
    delimiter: str
    is_literal: bool
    strips_tabs: bool
    line: int


class Lexer(ShellWords):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.operators = set(OPERATORS)
        # The positions of each command's name, and of each assignment that comes before one.
        self.commands: list[int] = []
        self.assignments: list[int] = []
        # By the position of a function's body, that of its name.
        self.functions: dict[int, int] = {}
        self._place = _Expected.COMMAND
        self._documents: list[_HereDocument] = []
        # The offset just past the last token.
        self._ended = 0

    def read_commands(self, is_nested: bool = False) -> None:
        outer = self._place, self._documents
        self._place, self._documents, depth = _Expected.COMMAND, [], int(is_nested)
        while kind := (found := self._match(_NEXT)).lastgroup:
            word, start = found[kind], found.start(kind)
            if kind == "comment":
                self._comment(word, start)
                continue
            if word in ("\n", ";"):
                if word == "\n" and self._documents:
                    self._here_documents()
                self._end_command()
                continue
            if kind == "operator":
                depth += self._operator(word, start)
            elif kind == "redirection":
                self._redirection(word, start)
            elif kind == "word" or not self._keyword(word, start):
                self._name_or_argument(word, start)
            self._ended = self._at
            if is_nested and not depth:
                break
        else:
            self._end_command()
        self._place, self._documents = outer[0], outer[1] + self._documents

    def _comment(self, text: str, start: int) -> None:
        line = self._line(start)
        self.tokens.comments.append((line, line, text.rstrip()))

    def _end_command(self) -> None:
        if self._place in _IN_A_COMMAND:
            self._add(";", self._ended - 1)
            self._place = _Expected.COMMAND

    def _operator(self, word: str, start: int) -> int:
        """Give the number of parentheses that it opens."""
        place = self._place
        if place is _Expected.PATTERN:
            if word != "(":
                self._add(PATTERN_END if word == ")" else word, start)
            self._place = _Expected.COMMAND if word == ")" else place
            return 0
        if place is not _Expected.CONDITION:
            if word == "(" and self._is_arithmetic(start):
                self._arithmetic(start)
                self._place = _Expected.KEYWORD
                return 0
            if word == ")" or word in ARM_ENDS:
                self._end_command()
            after = _Expected.KEYWORD if word == ")" else _Expected.COMMAND
            self._place = _Expected.PATTERN if word in ARM_ENDS else after
        self._add(word, start)
        return (word == "(") - (word == ")")

    def _keyword(self, word: str, start: int) -> bool:
        """Read the word if it is a keyword where it stands."""
        place = after = self._place
        if word in _AFTER_KEYWORD and place in (_Expected.COMMAND, _Expected.KEYWORD):
            self._end_command()
            after = _AFTER_KEYWORD[word]
        elif word == "in" and place in (_Expected.VALUES, _Expected.ARMS):
            after = _Expected.ARGUMENT if place is _Expected.VALUES else _Expected.PATTERN
        elif (word, place) in (("do", _Expected.VALUES), ("esac", _Expected.PATTERN)):
            after = _AFTER_KEYWORD[word]
        elif (word, place) in (("]]", _Expected.CONDITION), ("]", _Expected.TESTED)):
            word, after = simplified("]", word), _Expected.KEYWORD if word == "]]" else place
        elif place in (_Expected.TESTED, _Expected.CONDITION) and _TEST_OPERATOR.fullmatch(word):
            # Elsewhere `-f` is an option, and so an operand.
            word = simplified(f"[{word}", word) if word[0] == "-" else word
            self.operators.add(word)
        else:
            return False
        self._add(word, start)
        self._place = after
        if word == "=~" and place is _Expected.CONDITION:
            self._match(_BLANKS)
            self._word(is_regex=True)
        return True

    def _name_or_argument(self, bare: str, start: int) -> None:
        """`bare` is the word if it holds no quotes or expansions, and is otherwise empty."""
        place, position = self._place, len(self.tokens.words)
        if (place in _STARTS or place is _Expected.DECLARED) and self._assignment(start):
            if place in _STARTS:
                self.assignments.append(position)
                self._place = _Expected.NAME
            return
        if bare == "[" and place in _STARTS:
            self._add(bare, start)
        elif bare:
            self._operand(bare, start)
        else:
            self._word()
        may_define = place is _Expected.FUNCTION or place is _Expected.COMMAND
        if may_define and (parentheses := _NO_PARAMETERS.match(self._text, self._at, self._end)):
            self._at, place = parentheses.end(), _Expected.FUNCTION
            self._add("(", start)
            self._add(")", start)
        if place is _Expected.FUNCTION:
            self.functions[len(self.tokens.words)] = position
            self._place = _Expected.COMMAND
        elif place in _STARTS:
            self.commands.append(position)
            self._place = _AFTER_NAME.get(bare, _Expected.ARGUMENT)
        else:
            self._place = _AFTER_WORD.get(place, place)
            if place not in (_Expected.VARIABLE, _Expected.DECLARED):
                self._mark_as_string(position)

    def _mark_as_string(self, position: int) -> None:
        """A plain word that is an argument or a value is a string, and may be a password."""
        word = self.tokens.words[position]
        if _PLAIN_TEXT.match(word):
            self.tokens.words[position] = simplified(word, word + UNQUOTED)

    def _assignment(self, start: int) -> bool:
        if not (found := _ASSIGNMENT.match(self._text, start, self._end)):
            return False
        self._operand(found[1], start)
        self._add(found[2], start)
        self._at, value = found.end(), len(self.tokens.words)
        if self._text.startswith("(", self._at, self._end):
            self._array()
        else:
            self._word()
            self._mark_as_string(value)
        return True

    def _array(self) -> None:
        self._add("(", self._at)
        self._at += 1
        while kind := (found := self._match(_NEXT)).lastgroup:
            word, start = found[kind], found.start(kind)
            if kind == "comment":
                self._comment(word, start)
            elif word == ")":
                self._add(word, start)
                return
            elif kind == "word":
                self._word()
            elif word != "\n":
                self._operand(word, start)
                self._mark_as_string(-1)

    def _redirection(self, operator: str, start: int) -> None:
        self.operators.add(operator)
        self._add(operator, start)
        if self._place is _Expected.CONDITION:
            return
        target = self._match(_BLANKS).end()
        position = len(self.tokens.words)
        self._word()
        if operator.lstrip("0123456789") in ("<<", "<<-"):
            written = self._text[target : self._at]
            delimiter, line = _QUOTING.sub(r"\1", written), self._line(start)
            self._documents.append(
                _HereDocument(delimiter, delimiter != written, operator[-1] == "-", line)
            )
        else:
            self._mark_as_string(position)
        if self._place is _Expected.COMMAND:
            self._place = _Expected.NAME

    def _here_documents(self) -> None:
        """Each is one operand, on the lines from its first to that of its delimiter."""
        documents, self._documents = self._documents, []
        words, outer_end = self.tokens.words, self._end
        for delimiter, is_literal, strips_tabs, line in documents:
            start, place = self._at, len(words)
            indent = r"\t*" if strips_tabs else ""
            # Bash also lets the parenthesis of a substitution follow the delimiter.
            last_line = re.compile(rf"(?m)^{indent}{re.escape(delimiter)}(?=\)*$)")
            found = last_line.search(self._text, start, outer_end)
            if not found:
                self.tokens.question(line, "a here-document is never closed")
            self._end, after = found.span() if found else (outer_end, outer_end)
            if is_literal:
                self._add(self._text[start : self._end], start)
            else:
                self._word("<<")
            text = re.sub(r"(?m)^\t+", "", words[place]) if strips_tabs else words[place]
            words[place] = f'"{text}"'
            self.tokens.lines[place] = first = self._line(min(start, after - 1))
            self.tokens.more_lines.append((place, first, self._line(after - 1)))
            self._at, self._ended, self._end = after, after, outer_end
            self._at += self._text.startswith("\n", after, outer_end)
