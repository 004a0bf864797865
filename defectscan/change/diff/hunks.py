"""A patch as hunks of code, without comments and white space."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from defectscan.change.diff.syntax import Syntax, without_comments

_HEADER = re.compile(rb"@@-(\d+)(?:,(\d+))?\+(\d+)(?:,(\d+))?@@")
_STRING = re.compile(rb"""["'`][^"'`\n]*["'`]""")
_MAY_INTERPOLATE = re.compile(rb"#\{|\$[a-z{]")
_FOLLOWED_SHARE = 0.3
_ONE_QUOTE = bytes.maketrans(b"'", b'"')
# Zero bytes too, which are half of a file in UTF-16.
_SPACE = b" \t\r\f\0"
_NO_LINE_END = b"\n\\ No newline at end of file"
_CONTINUES_A_FUNCTION = (b"{", b"}", b")", b"end", b"rescue", b"ensure", b"where", b"#")


class Link(NamedTuple):
    """The line on the other side that a line is the same as."""

    file: int
    line: int
    # It kept its text, and yet its new place or indent changes what the code does.
    is_edit: bool = False


class Part(NamedTuple):
    """Lines of a run that belong together: one function, or what lies between two."""

    start: int
    end: int
    # None if it does not start with a function's head.
    name: bytes | None


@dataclass(slots=True, eq=False)
class Run:
    """The lines that a hunk deleted, or those that it added. All indices count from its first."""

    file: int
    # In the file, from 0. An empty run lies just before that line.
    start: int
    # Without white space, and empty for a comment.
    code: list[bytes]
    # With their indents, each after the diff's sign.
    text: list[bytes]
    # By the line that it starts on, the name of each function.
    heads: dict[int, bytes]
    # As `text`, but with the comments.
    written: list[bytes] = field(default_factory=list)
    links: dict[int, Link] = field(default_factory=dict)
    # The starts of the functions that were found again as a whole.
    followed: set[int] = field(default_factory=set)
    # A lexer found that its hunk changes code.
    is_lexed: bool = False

    def is_followed(self, part: Part) -> bool:
        """Whether a function went where its linked lines did."""
        if not self.links:
            return False
        linked = sum(index in self.links for index in range(part.start, part.end))
        lines = sum(map(bool, self.code[part.start : part.end]))
        return part.start in self.followed or linked >= _FOLLOWED_SHARE * lines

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
        first = self.text[head]
        # No line is measured: one that is deeper starts as the head does, and then has more space.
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
    """Imports follow the code that needs them, so they count only where nothing else changed."""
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
    """White space does count inside these, and so do the quotes around a `#{name}` or `$name`."""
    return [each if _MAY_INTERPOLATE.search(each) else each[1:-1] for each in _STRING.findall(text)]


def is_trivial(code: bytes) -> bool:
    """A line of brackets alone, which a diff gives to whichever function comes first."""
    return len(code) < 5 and (code == b"end" or not code.strip(b"{}()[];,"))
