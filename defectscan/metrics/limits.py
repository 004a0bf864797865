"""What is too much to measure."""

import time

from defectscan.errors import UnmeasurableError

MAX_BYTES = 10 * 1024 * 1024
MAX_NESTING = 500
# These keep a file's measuring under 1 GiB. A syntax tree takes up to 650 bytes a token.
MAX_TOKENS = 2_000_000
MAX_TREE_TOKENS = 800_000
# A file is a table of data if it has more tokens than this, and every sixth one is a comma.
_LARGEST_TABLE = 300_000
_TOKENS_A_COMMA = 6

# Turns each byte into `w` for part of a word, a space, or `p` for punctuation or a line break.
_CLASSES = b"".join(
    b"w" if char.isalnum() or char == b"_" or char > b"\x7f" else b" " if char in b" \t" else b"p"
    for char in (bytes([code]) for code in range(256))
)

TOO_LARGE = f"larger than {MAX_BYTES // (1024 * 1024)} MiB"
TOO_DEEP = f"nested more than {MAX_NESTING} levels deep"


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise UnmeasurableError(TOO_DEEP)


def check_length(text: str) -> None:
    if len(text) > MAX_TOKENS:
        check_tokens(_tokens_in(text.encode(errors="replace")))


def check_length_for_tree(data: bytes) -> None:
    if len(data) > _LARGEST_TABLE:
        tokens = _tokens_in(data)
        if _LARGEST_TABLE < tokens <= _TOKENS_A_COMMA * data.count(b","):
            raise UnmeasurableError(f"a table of data, of more than {_LARGEST_TABLE:,} tokens")
        check_tokens(tokens, MAX_TREE_TOKENS)


def _tokens_in(data: bytes) -> int:
    """A quick count from above: it takes in line breaks, and the words of comments and strings."""
    classes = data.translate(_CLASSES)
    return classes.count(b"p") + classes.count(b"pw") + classes.count(b" w")


def check_tokens(tokens: int, most: int = MAX_TOKENS) -> None:
    if tokens > most:
        raise UnmeasurableError(f"longer than {most:,} tokens")


class Allowance:
    """Processor time for another's parser, whose recovery from errors can take any amount.

    It grows in line with the input, and is tens of times what sound code needs.
    """

    def __init__(self, size: int, slowness: int = 1) -> None:
        seconds = 2 + size * slowness * 5e-6
        self._earliest = time.monotonic() + seconds
        self._deadline = time.thread_time() + seconds

    def is_spent(self) -> bool:
        # The processor's clock takes a system call to read, and never runs ahead of the wall's.
        return time.monotonic() > self._earliest and time.thread_time() > self._deadline
