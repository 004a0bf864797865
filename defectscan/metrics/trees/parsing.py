"""tree-sitter's parser, kept to a cost in line with the size of its input."""

from itertools import accumulate

from tree_sitter import Language, Parser, Point, Tree

from defectscan.errors import UnmeasurableError
from defectscan.metrics.limits import MAX_NESTING, TOO_DEEP, Allowance

_CHUNK = 2048
# A sound file is read about once. Each unclosed comment or string is read to the end again.
_REREADINGS = 40

_STEPS = bytes.maketrans(b"([{)]}", b"\x01\x01\x01\xff\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{)]}"))
# Brackets in strings and comments need not pair, so the quick look allows far more than the limit.
_PLAINLY_TOO_DEEP = 40 * MAX_NESTING


def parse(language: Language, data: bytes) -> Tree:
    if len(data) > _PLAINLY_TOO_DEEP:
        steps = data.translate(_STEPS, _NOT_BRACKETS)
        if steps.count(1) > _PLAINLY_TOO_DEEP < max(accumulate(memoryview(steps).cast("b"))):
            raise UnmeasurableError(TOO_DEEP)

    reads_left = _REREADINGS * (len(data) // _CHUNK + 50)
    time = Allowance(len(data))

    def read(offset: int, _: Point) -> bytes:
        nonlocal reads_left
        reads_left = 0 if time.is_spent() else reads_left - 1
        return data[offset : offset + _CHUNK] if reads_left > 0 else b""

    try:
        tree = Parser(language).parse(read)
    except SystemError as error:
        # Ctrl-C lands in `read`, and the parser calls it again with the interrupt still pending.
        cause: BaseException = error
        while cause.__cause__:
            cause = cause.__cause__
        raise cause from None
    if reads_left <= 0:
        raise UnmeasurableError("too many syntax errors to be parsed")
    return tree
