"""A patch as hunks of code, without comments and white space."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from defectscan.change.diff.syntax import Syntax, without_comments

_HEADER = re.compile(rb"@@-(\d+)(?:,(\d+))?\+(\d+)(?:,(\d+))?@@")
_STRING = re.compile(rb"""["'`][^"'`\n]*["'`]""")
_MAY_INTERPOLATE = re.compile(rb"#\{|\$[a-z{]")
_MATCHED_SHARE = 0.3
_ONE_QUOTE = bytes.maketrans(b"'", b'"')
# Zero bytes too, which are half of a file in UTF-16.
_SPACE = b" \t\r\f\0"
_NO_LINE_END = b"\n\\ No newline at end of file"
_CONTINUES_A_FUNCTION = (b"{", b"}", b")", b"end", b"rescue", b"ensure", b"where", b"#")


class Link(NamedTuple):
    """For a deleted line, the added line that is the same code, and the other way round."""

    # The index of its file among those that are compared together.
    file: int
    line: int
    # True if the line kept its text, but its new place or indent changes what the code does.
    is_edit: bool = False


class Part(NamedTuple):
    """Lines of a run that belong together: one function, or what lies between two."""

    start: int
    end: int
    # The function's name, or None for lines between functions.
    name: bytes | None


@dataclass(slots=True, eq=False)
class Run:
    """The lines that a hunk deleted, or those that it added. All indices count from its first."""

    file: int
    # Its first line in the file, counted from 0. An empty run lies just before that line.
    start: int
    # Each line without white space. That of a comment is empty.
    code: list[bytes]
    # Each line with the diff's sign and its white space, but without comments.
    text: list[bytes]
    # By the line that it starts on, the name of each function.
    heads: dict[int, bytes]
    # Each line exactly as the patch has it.
    written: list[bytes] = field(default_factory=list)
    links: dict[int, Link] = field(default_factory=dict)
    # The first lines of the functions that `link_functions` found again on the other side.
    matched: set[int] = field(default_factory=set)
    # True if a lexer found that the hunk changes code.
    is_lexed: bool = False

    def is_matched(self, part: Part) -> bool:
        """Whether enough of a function's lines are linked to say that it moved with them."""
        if not self.links:
            return False
        linked = sum(index in self.links for index in range(part.start, part.end))
        lines = sum(map(bool, self.code[part.start : part.end]))
        return part.start in self.matched or linked >= _MATCHED_SHARE * lines

    def indent(self, index: int) -> int:
        line = self.text[index][1:].expandtabs(4)
        return len(line) - len(line.lstrip())

    def parts(self) -> list[Part]:
        parts, done = [], 0
        for head, name in self.heads.items():
            if head < done:
                continue
            start = head
            while start > done and self.code[start - 1].startswith((b"@", b"#[")):
                start -= 1
            if start > done:
                parts.append(Part(done, start, None))
            done = self._end_of(head)
            parts.append(Part(start, done, name))
        return [*parts, Part(done, len(self.code), None)] if done < len(self.code) else parts

    def _end_of(self, head: int) -> int:
        """The index after the last line of the function that starts at `head`."""
        first = self.text[head]
        # A line is indented further than the head if it is still blank one column past the head's
        # indent. That is quicker to test than measuring each line's indent.
        margin = len(first) - len(first[1:].lstrip())
        end = head + 1
        for index in range(end, len(self.code)):
            if code := self.code[index]:
                if not self.text[index][1 : margin + 1].isspace() and not (
                    code.startswith(_CONTINUES_A_FUNCTION)
                    and self.indent(index) >= self.indent(head)
                ):
                    break
                end = index + 1
        return end


class Hunk(NamedTuple):
    old: Run
    new: Run


def read_hunks(patch: bytes, syntax: Syntax, file: int) -> list[Hunk]:
    """An import changes along with the code that needs it, so it counts only if no code did."""
    patch = patch.replace(_NO_LINE_END, b"")
    written = patch.split(b"\n")
    hunks = _read(without_comments(patch, syntax, keep_imports=False), written, syntax, file)
    if any(any(old.code) or any(new.code) for old, new in hunks):
        return hunks
    return _read(without_comments(patch, syntax, keep_imports=True), written, syntax, file)


def _read(patch: bytes, written: list[bytes], syntax: Syntax, file: int) -> list[Hunk]:
    text = patch.split(b"\n")
    unsigned = patch.replace(b"\n-", b"\n ").replace(b"\n+", b"\n ")
    code = unsigned.translate(_ONE_QUOTE, _SPACE).split(b"\n")
    heads, line, position = [], 0, 0
    for found in syntax.head.finditer(patch):
        line += patch.count(b"\n", position, found.start() + 1)
        position = found.start() + 1
        heads.append((line, found[found.lastindex or 0]))
    heads.reverse()
    hunks, at = [], 1
    while at < len(code) and (header := _HEADER.match(code[at])):
        at += 1
        runs = []
        for first, size in (header.group(1, 2), header.group(3, 4)):
            end = at + (int(size) if size else 1)
            own = {}
            while heads and heads[-1][0] < end:
                line, name = heads.pop()
                own[line - at] = name
            start = int(first) - (end > at)
            runs.append(Run(file, start, code[at:end], text[at:end], own, written[at:end]))
            at = end
        hunks.append(Hunk(*runs))
    return hunks


def strings(text: bytes) -> list[bytes]:
    """The strings in a text, without quotes unless those decide if a `$name` is filled in."""
    return [each if _MAY_INTERPOLATE.search(each) else each[1:-1] for each in _STRING.findall(text)]


def is_trivial(code: bytes) -> bool:
    """Whether a line only has brackets. A diff may match such a line with another function's."""
    return len(code) < 5 and (code == b"end" or not code.strip(b"{}()[];,"))
