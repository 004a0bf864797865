"""The comment `defectscan: accept <reason>`, and the function that it speaks for."""

import re
from collections.abc import Iterator, Sequence

from defectscan.change.versions import FileVersion, FunctionVersion
from defectscan.records import TOP_LEVEL, Function

_MARKER = re.compile(r"(?i)(?<![\w`])defectscan\s*:\s*accept(?:ed)?\b[ \t:,=–—-]*(.*)")  # noqa: RUF001
_COMMENT_END = re.compile(r"""\s*(\*+/|-->|\?>|"{3}|'{3})\s*$""")
# Decorators, annotations and a return type stand between a comment and a function's name.
_MOST_PREAMBLE_LINES = 30
_STATEMENT = re.compile(r"[;}]$|^(import|from|require|package)\b|^[^<(=]*=\s*\S")
_STARTS_A_PREAMBLE = ("@", "#[", "[")


def acceptance(version: FunctionVersion) -> str | None:
    """The reason given for this function. It is '' where the comment gives none."""
    reasons = [
        reason
        for line, reason in _markers(version.file)
        if version.position in _owners(version.file, line)
    ]
    return next(filter(None, reasons), "") if reasons else None


def _markers(file: FileVersion) -> Iterator[tuple[int, str]]:
    for comment in file.detail.comments:
        texts: Sequence[str] = comment.text.split("\n")
        # A docstring's text comes joined into one line, and a reason ends with its own line.
        if comment.text.startswith('"') and _MARKER.search(comment.text):
            texts = file.lines[comment.start_line - 1 : comment.end_line]
        for offset, text in enumerate(texts):
            if found := _MARKER.search(text):
                reason = _COMMENT_END.sub("", found[1]).strip()
                # The placeholder of our own advice, pasted as it stands, is no reason.
                is_given = reason.lower() != "<reason>" and any(map(str.isalnum, reason))
                yield min(comment.start_line + offset, comment.end_line), reason * is_given


def _owners(file: FileVersion, line: int) -> set[int]:
    """The innermost function around a comment's line, and the one just below it."""
    functions = {i: f for i, f in enumerate(file.functions) if f.name != TOP_LEVEL}
    around = [i for i, f in functions.items() if f.start_line <= line <= f.end_line]
    owners = {*around[-1:], *(i for i in around if functions[i].start_line == line)}
    below = next((i for i, f in functions.items() if f.start_line > line), None)
    if below is not None:
        start = functions[below].start_line
        leaves_a_function = any(functions[i].end_line < start for i in around)
        if not leaves_a_function and _introduces(file, line, functions[below]):
            owners.add(below)
    # Where indentation ends a function, a comment on its last line lies past its last token.
    owners.update(
        i
        for i, f in functions.items()
        if f.end_line < line
        and _indent(file, line) > _indent(file, f.start_line)
        and not any(_code_between(file, f.end_line, line))
    )
    return owners or set(range(len(file.functions))) - functions.keys()


def _introduces(file: FileVersion, line: int, function: Function) -> bool:
    """Whether no more than comments, blank lines and a preamble lie from `line` to the function."""
    start = function.start_line
    code = _code_between(file, line, start)
    if _indent(file, line) > _indent(file, code[0] if code else start):
        return False
    texts = [file.lines[number - 1].strip() for number in code]
    if not texts or texts[0].startswith(_STARTS_A_PREAMBLE):
        return len(texts) <= _MOST_PREAMBLE_LINES and not any(t.endswith(";") for t in texts)
    # Its own overloads, or the call that wraps it, as in `const save = debounce(`.
    name = re.escape(re.split(r"[.:#]", function.name)[-1])
    if all(re.search(rf"\b{name}\b.*\(", text) or text.endswith("(") for text in texts):
        return True
    touches = code[0] + len(code) == start and len(code) <= 3
    return touches and not any(map(_STATEMENT.search, texts))


def _code_between(file: FileVersion, first: int, last: int) -> list[int]:
    commented = {
        number
        for comment in file.detail.comments
        if comment.end_line > first and comment.start_line < last
        for number in range(comment.start_line, comment.end_line + 1)
    }
    lines = file.lines
    return [n for n in range(first + 1, last) if n not in commented and lines[n - 1].strip()]


def _indent(file: FileVersion, line: int) -> int:
    text = file.lines[line - 1].expandtabs()
    # The lines of a block comment stand one column in, behind their star.
    return len(text) - len(text.lstrip()) - text.lstrip().startswith("*")
