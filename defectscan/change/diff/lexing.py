"""Letting the tokens decide whether a fix's hunk changes code, where patterns might say no.

A hunk cannot show whether it lies in a string, so a line of a query may look like a comment. Only
the whole file can tell. Lexing it is too slow for every old commit, and is done for fixes alone.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cache

from defectscan.change.diff.hunks import Hunk, Run, is_trivial
from defectscan.change.diff.layout import link_lines
from defectscan.change.diff.syntax import Syntax
from defectscan.change.tokens import Token, is_same_code, on_lines, read_tokens
from defectscan.errors import UnmeasurableError
from defectscan.git.log import Change
from defectscan.git.objects import BlobReader
from defectscan.metrics.languages import language_of_file
from defectscan.metrics.limits import MAX_BYTES

_SPACE = b" \t\r\f"
# All that a formatter may add, drop or replace.
_LAYOUT = _SPACE + b"\n,;()\\\"'"
# A string, a regular expression, or markup.
_OPENS_A_LITERAL = re.compile(rb"[\"'`/<]")
# Lexing a long file takes a tenth of a second, so it is cut where a top-level statement or a
# method of Python starts. This many such places are tried on each side of a hunk.
_TOP_LEVEL_START = re.compile(rb"\n\}?\r?\n(?=[A-Za-z_@/]|    def \w+\(self\b)")
_MOST_TRIES = 3
# A fix with more doubtful hunks than this in one file has run a formatter. Patterns decide those.
_MOST_DOUBTS = 100


def settle_by_tokens(
    hunks: list[Hunk], syntax: Syntax, change: Change, blobs: BlobReader
) -> list[Hunk]:
    """Decide by tokens on one file's hunks that may be no edit. Gives those left to patterns."""
    doubtful: list[Hunk] = []
    edits: list[Hunk] = []
    for hunk in hunks:
        (doubtful if _may_be_no_edit([hunk], syntax) else edits).append(hunk)
    only_brackets = all(is_trivial(code) for hunk in edits for run in hunk for code in run.code)
    # git may match a blank line with another one, and so part a line from its new version.
    if only_brackets or _may_be_no_edit(edits, syntax):
        doubtful, edits = hunks, []
    if not doubtful or len(doubtful) > _MOST_DOUBTS or change.status in "AD":
        return hunks
    read = cache(lambda side: blobs.read((change.old_blob, change.new_blob)[side], MAX_BYTES))
    try:
        if edits:
            # Where the file has an edit for certain, most doubtful hunks need no lexer.
            plain = [hunk for hunk in doubtful if _is_plainly_no_edit(hunk, read, syntax)]
            doubtful, edits = [hunk for hunk in doubtful if hunk not in plain], edits + plain
        if not doubtful:
            return hunks
        old, new = (
            _tokens(change.path, read(side), [hunk[side] for hunk in doubtful], syntax)
            for side in (0, 1)
        )
    except UnmeasurableError:
        return hunks
    if edits:
        # An import changes along with the code that needs it, so it counts only if no code did.
        old, new = ([token for token in side if not token.is_import] for side in (old, new))
    is_all_layout = is_same_code(old, new)
    for hunk in doubtful:
        before, after = _take_code(hunk.old, old), _take_code(hunk.new, new)
        if is_all_layout or is_same_code(before, after):
            _link_if_code(hunk, is_edit=False)
        else:
            hunk.old.is_lexed = hunk.new.is_lexed = True
            # Lines that only went into a block, or came out of one, stay the same lines.
            if _text(hunk.old).translate(None, _SPACE) == _text(hunk.new).translate(None, _SPACE):
                _link_if_code(hunk, is_edit=True)
    return sorted(edits, key=lambda hunk: hunk.old.start)


def _may_be_no_edit(hunks: Sequence[Hunk], syntax: Syntax) -> bool:
    """Whether their two sides are equal without all that could be a comment or layout."""
    sides = [hunk.old for hunk in hunks], [hunk.new for hunk in hunks]
    old, new = (b"".join(code for run in side for code in run.code) for side in sides)
    if old.translate(None, _LAYOUT) != new.translate(None, _LAYOUT):
        old, new = (syntax.possible_comment.sub(b"", b"\n".join(map(_text, s))) for s in sides)
    return old.translate(None, _LAYOUT) == new.translate(None, _LAYOUT)


def _is_plainly_no_edit(hunk: Hunk, read: Callable[[int], bytes], syntax: Syntax) -> bool:
    """Whether it changes only blank lines, or only comments that cannot lie in a literal."""
    if not any(_text(run).strip() for run in hunk):
        return True
    old, new = ([line[1:].rstrip() for line in run.text if line[1:].strip()] for run in hunk)
    if old != new or _OPENS_A_LITERAL.search(b"".join(old)):
        return False
    if not (syntax.notation.long_quotes or syntax.notation.long_string):
        return True
    # The hunk's two sides follow the same unchanged line, so the old one tells for both.
    above = read(0)[: _offset(read(0), hunk.old.start)]
    return not (syntax.may_end_in_a_string(above) or any(b'"""' in _text(run) for run in hunk))


def _tokens(path: str, data: bytes, runs: Sequence[Run], syntax: Syntax) -> list[Token]:
    """The tokens of the top-level statements that hold these runs, with their lines in the file."""
    language = language_of_file(path, lambda: data)
    # The lexer ends a line at a lone carriage return too, and git does not.
    if language is None or data.count(b"\r") > data.count(b"\r\n"):
        raise UnmeasurableError("its lines cannot be matched with those of its patch")
    starts = [found.end() for found in _TOP_LEVEL_START.finditer(data)]

    def may_cut(offset: int) -> bool:
        above = data[:offset]
        is_in_comment = syntax.notation.has_block_comments and above.rfind(b"/*") > above.rfind(
            b"*/"
        )
        return not (is_in_comment or syntax.may_end_in_a_string(above))

    parts: list[bytes] = []
    done = 0
    for run in runs:
        first, last = (_offset(data, line) for line in (run.start, run.start + len(run.code)))
        before, after = starts[: bisect_left(starts, first)], starts[bisect_right(starts, last) :]
        start = max(done, next(filter(may_cut, before[::-1][:_MOST_TRIES]), 0))
        end = max(done, next(filter(may_cut, after[:_MOST_TRIES]), len(data)))
        parts += b"\n" * data.count(b"\n", done, start), data[start:end]
        done = end
    return read_tokens(b"".join(parts), language)


def _offset(data: bytes, line: int) -> int:
    rest = data.split(b"\n", line)[line:]
    return len(data) - len(rest[0]) if rest else len(data)


def _take_code(run: Run, tokens: Sequence[Token]) -> Sequence[Token]:
    """Replace what the patterns took for the run's code with its tokens, and give those."""
    own = on_lines(tokens, run.start + 1, run.start + len(run.code))
    run.code, run.text, run.heads = [b""] * len(run.code), run.written, {}
    for token in own:
        run.code[token.line - 1 - run.start] += token.text.encode(errors="replace") or b" "
    return own


def _link_if_code(hunk: Hunk, is_edit: bool) -> None:
    if any(hunk.old.code) and any(hunk.new.code):
        link_lines(hunk, is_edit)
    elif not is_edit:
        for run in hunk:
            run.code = [b""] * len(run.code)


def _text(run: Run) -> bytes:
    return b"\n".join([line[1:] for line in run.written])
