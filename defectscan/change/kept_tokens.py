"""A file's tokens in the cache, since lexing a large file again is most of a review's work.

A string may be a secret, so none of the file's text is stored. Each token is a list of positions
among the file's own words and signs, and only whoever has the file can spell it out again.
"""

import codecs
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from operator import attrgetter

import msgspec

from defectscan.cache import Cache
from defectscan.change.tokens import Kind, Token
from defectscan.metrics.languages import Language
from defectscan.metrics.version import TOKENS_VERSION, measurement_key

# A sign is a byte of ASCII that is no letter, digit or underscore. All other bytes make up words.
_SIGNS = bytes(byte for byte in range(128) if not (chr(byte).isalnum() or chr(byte) == "_"))
_SIGNS_TO_SPACES = bytes.maketrans(_SIGNS, b" " * len(_SIGNS))
_WORD_OR_SIGN = re.compile(rb"(?s)[\w\x80-\xff]+|.")
# What a token may have that its file does not, such as a string's prefix or the end of a block.
_UNWRITTEN = b"end b f r t br fr rt".split()


class _TokenColumns(msgspec.Struct, array_like=True):
    # Each distinct text as the positions of its pieces, and for each token, which of those it has.
    spellings: list[list[int]]
    texts: list[int]
    lines: list[int]
    kinds: list[Kind]
    functions: list[int | None]
    imports: list[bool]


def recall_tokens(cache: Cache, data: bytes, language: Language) -> list[Token] | None:
    if not (packed := cache.get(_key(data, language))):
        return None
    columns, pieces = (
        msgspec.msgpack.decode(zlib.decompress(packed), type=_TokenColumns),
        _pieces(data),
    )
    spellings, texts, *others = msgspec.structs.astuple(columns)
    spelled = [b"".join([pieces[at] for at in spelling]).decode() for spelling in spellings]
    return list(map(Token, map(spelled.__getitem__, texts), *others))


def keep_tokens(cache: Cache, data: bytes, language: Language, tokens: Sequence[Token]) -> None:
    texts, *others = (list(map(attrgetter(name), tokens)) for name in Token.__struct_fields__)
    positions = {piece: at for at, piece in enumerate(_pieces(data))}
    numbers = {text: at for at, text in enumerate(dict.fromkeys(texts))}
    # A token may hold a word that its file spells otherwise, as in UTF-16 or a notebook's JSON.
    with suppress(KeyError, UnicodeError):
        spellings = [[positions[p] for p in _WORD_OR_SIGN.findall(t.encode())] for t in numbers]
        columns = _TokenColumns(spellings, list(map(numbers.__getitem__, texts)), *others)
        cache.put({_key(data, language): zlib.compress(msgspec.msgpack.encode(columns), 1)})


def _pieces(data: bytes) -> list[bytes]:
    """The file's distinct words, also in the lower case that numbers get, and then the signs."""
    words = dict.fromkeys(data.removeprefix(codecs.BOM_UTF8).translate(_SIGNS_TO_SPACES).split())
    signs = [bytes([sign]) for sign in sorted(_SIGNS, key=data.find)]
    return [*_UNWRITTEN, *map(bytes.lower, words), *words, *signs]


def _key(data: bytes, language: Language) -> str:
    return f"tokens:{TOKENS_VERSION}:{measurement_key(data, language.dialect)}"
