"""The lines of today's files, as numbers that can be carried through the commits.

A mark is a line's number among all the files, and three flags. Zero is the mark of no line.
"""

import re
from array import array
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate

import webencodings

from defectscan.change.diff.syntax import syntax_of
from defectscan.discovery.trees import Tree
from defectscan.errors import UnmeasurableError
from defectscan.metrics.limits import MAX_BYTES
from defectscan.records import TOP_LEVEL, SourceFile

NUMBER = (1 << 27) - 1
# Blank, or a comment by its look.
BLANK = 1 << 27
# Inside a docstring, a long comment or a notebook's output, which a hunk alone does not show.
PROSE = 1 << 28
NO_CODE = BLANK | PROSE
# The very line, and not only one that stood in its place. Of two marks the higher is the surer.
EXACT = 1 << 29

_LONGEST_DECORATORS = 40
_LONG_COMMENT = re.compile(rb"\n\+(?:[ \t]*/\*(?s:.*?)\*/|=begin(?s:.*?)\n\+=end)")
_DOCSTRING = re.compile(
    rb"""(?:\A|:[ \t\r]*)(?:\n\+[ \t\r]*(?:\#.*)?(?=\n))*+(\n\+[ \t]*[ru]?(\"\"\"|''')(?s:.*?)\2)"""
)
_CELL_SOURCE = re.compile(rb'"cell_type": "code"(?s:.*?)"source": (\[\s*\]|(?s:.*?)\n\+\s*\])')


class Places:
    """An owner is a function or, for lines outside them all, a file. Owner 0 is nobody."""

    def __init__(self, tree: Tree, files: Sequence[SourceFile]) -> None:
        self._tree = tree
        self.files = files
        # The owners are each file's functions in a row, from 1, and then the files.
        self._firsts = list(accumulate((len(file.functions) for file in files), initial=1))
        self.first_file = self._firsts[-1]
        # By a line's number: its owner, and its line in its file as an editor shows it.
        self.owners = [0]
        self.lines = array("i", [0])
        # For each function but the top level, the indent of its first line.
        self.indents: dict[int, int] = {}

    def functions_of(self, index: int) -> range:
        """The owners that are a file's functions."""
        return range(self._firsts[index], self._firsts[index + 1])

    def home_of(self, lines: Mapping[int, int], usual: int) -> int:
        """The file that holds most of the lines, given by owner, or -1 if they are scattered."""
        files: Counter[int] = Counter()
        for owner, count in lines.items():
            is_file = owner >= self.first_file
            files[owner - self.first_file if is_file else bisect(self._firsts, owner) - 1] += count
        best = max(files, key=lambda file: (files[file], file == usual), default=usual)
        return best if 3 * files[best] >= files.total() else -1

    def marks(self, index: int) -> "array[int]":
        """Number a file's lines, as git counts them."""
        file, data = self.files[index], b""
        with suppress(UnmeasurableError):
            data = self._tree.read(file.path, MAX_BYTES)
        data = webencodings.decode(data, "utf-8")[0].encode()
        shown = data.splitlines()
        owners = self._owners(index, shown)
        lines = data.split(b"\n")
        # git ends a line at a line feed alone, and an editor at a lone carriage return too.
        numbers: Sequence[int] = range(len(lines))
        if len(shown) > len(lines) - (not lines[-1]):
            sizes = (len((line + b"\n").splitlines()) for line in lines[:-1])
            numbers = list(accumulate(sizes, initial=0))
        is_one_line = len(lines) < 3 <= len(shown)
        owners = [self.first_file + index if is_one_line else owners[n] for n in numbers]
        first = len(self.owners)
        self.owners += owners
        self.lines.extend([number + 1 for number in numbers])
        marks = array("i", range(EXACT | first, (EXACT | first) + len(owners)))
        signed = b"\n+" + b"\n+".join(lines)
        plain = syntax_of(file.path).comment.sub(b"\n+", signed).split(b"\n+")[1:]
        for line in [line for line, text in enumerate(plain[: len(marks)]) if not text.strip()]:
            marks[line] |= BLANK
        for line in _prose(file.path, signed):
            if line < len(marks):
                marks[line] |= PROSE
        return marks

    def _owners(self, index: int, shown: Sequence[bytes]) -> list[int]:
        """Each line's innermost function. A decorator is its function's."""
        owners = [self.first_file + index] * (len(shown) + 1)
        numbered = enumerate(self.files[index].functions, self._firsts[index])
        for owner, function in sorted(
            numbered, key=lambda f: (f[1].name != TOP_LEVEL, f[1].start_line - f[1].end_line)
        ):
            start, end = function.start_line - 1, min(function.end_line, len(shown))
            # A callback within one line is a small part of a line that is its outer function's.
            if start >= end or (end - start == 1 and owners[start] in self.indents):
                continue
            if function.name != TOP_LEVEL:
                head = shown[start].expandtabs(4)
                self.indents[owner] = len(head) - len(head.lstrip())
                start = _with_decorators(shown, start)
            owners[start:end] = [owner] * (end - start)
        return owners


def _with_decorators(lines: Sequence[bytes], head: int) -> int:
    """The line of a function's first decorator, or else that of its head."""
    margin = lines[head][: len(lines[head]) - len(lines[head].lstrip())]
    start, is_within = head, False
    for index in range(head - 1, max(head - _LONGEST_DECORATORS, -1), -1):
        line = lines[index]
        if line.startswith((margin + b"@", margin + b"#[")) and not line.rstrip().endswith(
            (b"}", b";")
        ):
            start, is_within = index, False
        elif line.rstrip().endswith(b")") and not is_within and line.startswith(margin):
            is_within = True
        elif not (is_within and line.startswith((margin + b" ", margin + b"\t"))):
            break
    return start


def _prose(path: str, signed: bytes) -> Iterator[int]:
    """`signed` has a line end and a sign before each line."""
    if path.lower().endswith(".ipynb"):
        code = set(_lines_of(signed, [found.span(1) for found in _CELL_SOURCE.finditer(signed)]))
        return (line for line in range(signed.count(b"\n")) if code and line not in code)
    if syntax_of(path).indents_matter:
        spans = [found.span(1) for found in _DOCSTRING.finditer(signed)]
    else:
        spans = [found.span() for found in _LONG_COMMENT.finditer(signed)]
        spans = [span for span in spans if signed[span[1] : span[1] + 1] in b"\r\n"]
    return _lines_of(signed, spans)


def _lines_of(signed: bytes, spans: Sequence[tuple[int, int]]) -> Iterator[int]:
    line, position = -1, 0
    for start, end in spans:
        line += signed.count(b"\n", position, start + 1)
        position = start + 1
        yield from range(line, line + signed.count(b"\n", position, end) + 1)
