"""The lines of one of today's files: which function owns each, and which hold no code.

Every line of an old version gets a mark, which says what that line became:

     7    It is the very line that is line 7 today.
    -7    It stood where line 7 stands today, and has since been rewritten or deleted.
     0    It became no line of this file.
"""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TypeAlias

import webencodings

from defectscan.change.diff.syntax import syntax_of
from defectscan.records import TOP_LEVEL, SourceFile

Marks: TypeAlias = "array[int]"

# An owner is the index of one of the file's functions, FILE for code outside the functions, or
# NOBODY for an old line that became no line of this file.
FILE, NOBODY = -1, -2

_LONGEST_DECORATORS = 40
_BLOCK_COMMENT = re.compile(rb"\n\+(?>[ \t]*/\*(?s:.*?)\*/)(?![^\r\n])")
_RUBY_COMMENT = re.compile(rb"\n\+(?>=begin(?s:.*?)\n\+=end)(?![^\r\n])")
# Other strings in triple quotes are matched too, so that nothing is sought inside them.
_DOCSTRING_OR_STRING = re.compile(
    rb"""(?x) (?:\A|:[ \t\r]*(?:\#.*)?) (?:\n\+[ \t\r]*(?:\#.*)?(?=\n))*+
    ( \n\+[ \t]*[ru]? (?>\"\"\"(?s:.*?)\"\"\" | '''(?s:.*?)''') ) (?![ \t]*[^\s\#])
    | \"\"\"(?s:.*?)\"\"\" | '''(?s:.*?)''' | \#.*"""
)
_CELL_SOURCE = re.compile(rb'"cell_type": "code"(?s:.*?)"source": (\[\s*\]|(?s:.*?)\n\+\s*\])')


class LineOwners:
    """Lines count from 1 here, and end where git ends them: at a line feed."""

    def __init__(self, file: SourceFile, data: bytes) -> None:
        data = webencodings.decode(data, "utf-8")[0].encode()
        lines, shown = data.split(b"\n"), data.splitlines()
        owners, indents = _innermost_functions(file, shown)
        # By function, the indent of its first line. `<top level>` has none.
        self.indents = indents
        # By line, its number in an editor, which ends a line at a lone carriage return too.
        self.shown_as: Sequence[int] = range(len(lines) + 1)
        if len(shown) > len(lines) - (not lines[-1]):
            sizes = (len((line + b"\n").splitlines()) for line in lines[:-1])
            self.shown_as = [0, *accumulate(sizes, initial=1)]
            is_one_line = len(lines) < 3 <= len(shown)
            owners = [FILE if is_one_line else owners[line - 1] for line in self.shown_as[1:]]
        self.marks = array("i", range(1, len(lines) + 1))
        self.bytes_per_line = len(data) / len(lines)
        # The mark of an old line that was moved to another file.
        self.moved_away = -len(lines) - 1
        # By the absolute value of a mark, the owner of its line. NOBODY owns 0 and `moved_away`.
        self.owners = [NOBODY, *owners[: len(lines)], NOBODY]
        # A hunk does not show that it lies in a docstring, in a long comment or in a notebook's
        # output, but the whole file does. What stood in the place of such a line was prose too.
        signed = b"\n+" + b"\n+".join(lines)
        self.prose = {sign * line for line in _prose(file.path, signed) for sign in (1, -1)}
        plain = syntax_of(file.path).comment.sub(b"\n+", signed).split(b"\n+")
        blank = {line for line, text in enumerate(plain) if line and not text.strip()}
        # The marks of lines that hold no code: prose, comments and blank lines.
        self.no_code = self.prose | blank

    def owners_of(self, marks: Marks) -> set[int]:
        owners = self.owners
        return {owners[abs(mark)] for mark in marks} - {NOBODY}


def _innermost_functions(
    file: SourceFile, lines: Sequence[bytes]
) -> tuple[list[int], dict[int, int]]:
    """Each line's owner, and each function's indent. A decorator is its function's."""
    owners, indents = [FILE] * (len(lines) + 1), {}
    outermost_first = sorted(
        enumerate(file.functions),
        key=lambda each: (each[1].name != TOP_LEVEL, each[1].start_line - each[1].end_line),
    )
    for owner, function in outermost_first:
        start, end = function.start_line - 1, min(function.end_line, len(lines))
        # A callback within one line is a small part of a line that is its outer function's.
        if start >= end or (end - start == 1 and owners[start] in indents):
            continue
        if function.name != TOP_LEVEL:
            head = lines[start].expandtabs(4)
            indents[owner] = len(head) - len(head.lstrip())
            start = _with_decorators(lines, start)
        owners[start:end] = [owner] * (end - start)
    return owners, indents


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
    """`signed` is the file as a patch would add it, with a line end and `+` before each line."""
    if path.lower().endswith(".ipynb"):
        code = set(_lines_of(signed, [found.span(1) for found in _CELL_SOURCE.finditer(signed)]))
        return (line for line in range(1, signed.count(b"\n") + 1) if code and line not in code)
    notation = syntax_of(path).notation
    if notation.has_docstrings:
        spans = [found.span(1) for found in _DOCSTRING_OR_STRING.finditer(signed) if found[1]]
    else:
        # In a shell script, `/*` starts a pattern of paths.
        comment = _BLOCK_COMMENT if notation.has_block_comments else _RUBY_COMMENT
        spans = [found.span() for found in comment.finditer(signed)]
    return _lines_of(signed, spans)


def _lines_of(signed: bytes, spans: Sequence[tuple[int, int]]) -> Iterator[int]:
    line = position = 0
    for start, end in spans:
        line += signed.count(b"\n", position, start + 1)
        position = start + 1
        yield from range(line, line + signed.count(b"\n", position, end) + 1)
