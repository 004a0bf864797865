"""The tests in one version of a file. Each one reaches as far as its indentation does."""

import re
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import webencodings

from defectscan.history.guards.frameworks import Frameworks, frameworks_of
from defectscan.history.guards.records import Definition

# It starts each further line of a string, which so is never taken for a head or a block's end.
_IN_STRING = "\0"
_LONGEST_NAME = 200
_LAYOUT = str.maketrans("'", '"', " \t\n\0,;")
_DOC_TAG = re.compile(r"@test\b|@dataProvider\s+\w+")
_ANNOTATION_STARTS = ("@", "[", "#[")
# These go on with the definition above them, at its own margin.
_GOES_ON = re.compile(r"[{})\]]|(?:end|End|END_TEST|where|throws)\b")
# C's directives and labels stand at any margin.
_ANY_MARGIN = re.compile(r"\0|#\s*(?:if|el|endif|define|undef|pragma)|\w+:$")
_CONDITIONAL_CODE = re.compile(r"#\s*if.*?#\s*endif", re.DOTALL)
_FUNCTION = re.compile(r"(?:async )?def ")


class SuiteOutline(NamedTuple):
    # Each group comes before the tests in it.
    definitions: list[Definition]
    # The file's lines without their comments, at their numbers.
    lines: list[str]

    def text_of(self, definition: Definition) -> str:
        return "\n".join(self.lines[definition.first : definition.last + 1])


def read_outline(path: str, data: bytes) -> SuiteOutline:
    text = webencodings.decode(data, "utf-8")[0].replace("\r\n", "\n")
    frameworks = frameworks_of(path, text)
    if frameworks is None:
        return SuiteOutline([], [])
    code = "\n" + _compiled(frameworks.hidden).sub(_hidden, text)
    lines = code.split("\n")
    skip = _compiled(frameworks.skip)
    skips_all = bool(re.search(r"\n(?:pytestmark\b.*\.skip\b|@Skip\b)", code))
    definitions: list[Definition] = []
    around: list[Definition] = []
    previous = 0
    for line, name, kind in _heads(code, frameworks):
        first, previous = _first_line(lines, line, previous), line
        while around and around[-1].last < line:
            around.pop()
        if around and not around[-1].is_group:
            continue
        head = "\n".join(lines[first : line + 1])
        if (
            frameworks.marked
            and kind == "marked"
            and not _compiled(frameworks.marked[1]).search(head)
        ):
            continue
        if frameworks.nests_functions and _is_in_a_function(lines, line):
            continue
        last = last_line(lines, line)
        own = head if kind == "group" else "\n".join([head, *_outermost(lines, line, last)])
        is_skipped = around[-1].is_skipped if around else skips_all
        body = "\n".join(lines[first : last + 1]).replace(name, "", 1)
        definition = Definition(
            name[:_LONGEST_NAME],
            around[-1].key if around else (),
            kind == "group",
            line,
            first,
            last,
            zlib.crc32(without_layout(body).encode()),
            is_skipped or bool(skip.search(own)),
        )
        definitions.append(definition)
        around.append(definition)
    return SuiteOutline(definitions, lines)


def without_layout(code: str) -> str:
    return code.translate(_LAYOUT)


def margin(line: str) -> int:
    return len(line) - len(line.lstrip())


def last_line(lines: Sequence[str], head: int) -> int:
    """The last line of the definition or statement that starts at the line `head`."""
    own, last = margin(lines[head]), head
    for number in range(head + 1, len(lines)):
        if not (text := lines[number].lstrip()):
            continue
        depth = len(lines[number]) - len(text)
        if depth > own or (depth == own and _GOES_ON.match(text)) or text[0] == _IN_STRING:
            last = number
        elif not _ANY_MARGIN.match(text):
            break
    return last


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE | re.MULTILINE)


def _hidden(found: re.Match[str]) -> str:
    """A comment leaves only its line breaks, and the tags by which PHPUnit knows a test."""
    text = found[0]
    if text[0] not in "/#":
        return text.replace("\n", "\n" + _IN_STRING)
    tags = " ".join(_DOC_TAG.findall(text)) if text.startswith("/**") else ""
    return (f"#[{tags}]" if tags else "") + "\n" * text.count("\n")


def _heads(code: str, frameworks: Frameworks) -> Iterator[tuple[int, str, str]]:
    """The line, the name and the kind of each head, in the order of the file."""
    kinds = {"test": frameworks.tests, "group": frameworks.groups}
    kinds["marked"] = frameworks.marked[:1] if frameworks.marked else ()
    heads: dict[int, tuple[str, str]] = {}
    for kind, patterns in kinds.items():
        for pattern in patterns:
            # The head is only looked at, so that a pattern of many lines hides no other head.
            for found in _compiled(rf"\n[ \t]*+(?={pattern})").finditer(code):
                heads.setdefault(found.start(), (found[found.lastindex or 0], kind))
    line = counted = 0
    for start in sorted(heads):
        line += code.count("\n", counted, start + 1)
        counted = start + 1
        yield line, *heads[start]


def _first_line(lines: Sequence[str], head: int, previous: int) -> int:
    """Where its annotations start. `previous` is the line of the head before this one."""
    own, first = margin(lines[head]), head
    for number in range(head - 1, previous, -1):
        text = lines[number].strip()
        if not text or text[0] == _IN_STRING or margin(lines[number]) > own:
            continue
        if text.startswith(_ANNOTATION_STARTS):
            first = number
        elif not text.endswith((")", "]")) or not _GOES_ON.match(text):
            break
    return first


def _outermost(lines: Sequence[str], head: int, last: int) -> list[str]:
    """The lines of a body that no condition holds."""
    text = _CONDITIONAL_CODE.sub("", "\n".join(lines[head + 1 : last + 1]))
    body = [line for line in text.split("\n") if line.strip() and line[0] != _IN_STRING]
    own = margin(lines[head])
    depth = min((each for each in map(margin, body) if each > own), default=own)
    return [line for line in body if margin(line) <= depth]


def _is_in_a_function(lines: Sequence[str], head: int) -> bool:
    own = margin(lines[head])
    for number in range(head - 1, 0, -1) if own else ():
        text = lines[number].lstrip()
        if text[:1].isalpha() and margin(lines[number]) < own:
            return bool(_FUNCTION.match(text))
    return False
