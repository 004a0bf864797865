"""tree-sitter's parser, kept to a cost in line with the size of its input."""

import mmap
from itertools import accumulate

from tree_sitter import Language, Parser, Point, Tree

from defectscan.errors import ExhaustedError, UnmeasurableError
from defectscan.metrics.limits import MAX_NESTING, TOO_DEEP, Allowance, check_length_for_tree

_CHUNK = 2048
# A sound file is read about once. Each unclosed comment or string is read to the end again.
_REREADINGS = 40
# The parser crashes when memory is refused to it, so every few reads there must be some to spare.
# A tree takes up to 650 times the size of its text.
_READS_A_LOOK = 16
_SPARE_BYTES = 1500 * _READS_A_LOOK * _CHUNK

_STEPS = bytes.maketrans(b"([{)]}", b"\x01\x01\x01\xff\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{)]}"))
# Brackets in strings and comments need not pair, so the quick look allows far more than the limit.
_PLAINLY_TOO_DEEP = 40 * MAX_NESTING


def parse(language: Language, data: bytes) -> Tree:
    if len(data) > _PLAINLY_TOO_DEEP:
        steps = data.translate(_STEPS, _NOT_BRACKETS)
        if steps.count(1) > _PLAINLY_TOO_DEEP < max(accumulate(memoryview(steps).cast("b"))):
            raise UnmeasurableError(TOO_DEEP)
    check_length_for_tree(data)

    reads_left = _REREADINGS * (len(data) // _CHUNK + 50)
    time = Allowance(len(data))
    has_memory = True

    def read(offset: int, _: Point) -> bytes:
        nonlocal reads_left, has_memory
        if reads_left % _READS_A_LOOK == 1 and len(data) > _READS_A_LOOK * _CHUNK:
            has_memory = _can_map(_SPARE_BYTES)
        reads_left = reads_left - 1 if has_memory and not time.is_spent() else 0
        return data[offset : offset + _CHUNK] if reads_left > 0 else b""

    try:
        tree = Parser(language).parse(read)
    except SystemError as error:
        # Ctrl-C lands in `read`, and the parser calls it again with the interrupt still pending.
        cause: BaseException = error
        while cause.__cause__:
            cause = cause.__cause__
        raise cause from None
    if not has_memory:
        raise MemoryError
    if reads_left <= 0 and time.is_spent():
        raise ExhaustedError("parsing it takes too long, as with too many syntax errors")
    if reads_left <= 0:
        raise UnmeasurableError("too many syntax errors to be parsed")
    return tree


def _can_map(size: int) -> bool:
    try:
        mmap.mmap(-1, size).close()
    except OSError:
        return False
    return True
