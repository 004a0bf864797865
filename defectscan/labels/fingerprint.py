"""What a label carries of the code that it judged, so that it needs no commit to find it by.

A fingerprint is one cell, such as `v9:5d41402a 9f3a1c22+0:3.1.2.14.0.1.0.9.12.40.31`. It starts
with the version of the counting rules and a checksum of the row. Then come, for each function, the
digests of its code and of its decorators, and its counts, which training learns from. None of it is
source text. The fingerprints of 0.2.0 have no digest of the decorators.
"""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from defectscan.features import Counts
from defectscan.labels.file import Label, folded
from defectscan.metrics.version import EXTRACTOR_VERSION
from defectscan.records import Function

_DIGESTS = r"[0-9a-f]{8}(?:\+[0-9a-f]{1,8})?"
_FUNCTION = rf" {_DIGESTS}:[0-9]{{1,9}}(?:\.[0-9]{{1,9}}){{{len(Counts._fields) - 1}}}"
_FINGERPRINT = re.compile(rf"v([0-9]{{1,9}}):([0-9a-f]{{8}})((?:{_FUNCTION})+)")
_AT_LINE = re.compile(r"@[0-9]+$")
# A spreadsheet's cell holds no more. The label of a file of more functions rests on its commit.
_LONGEST = 32_767


class Fingerprint(NamedTuple):
    # Without lines. Those of a file's label have no names either.
    functions: tuple[Function, ...]
    # That of the counting rules.
    version: int

    @property
    def is_current(self) -> bool:
        return self.version == EXTRACTOR_VERSION and self.functions[0].decorators is not None


def with_fingerprint(label: Label, functions: Sequence[Function]) -> Label:
    code = "".join(map(_written, functions))
    text = f"v{EXTRACTOR_VERSION}:{_checksum(label, code)}{code}"
    return label._replace(fingerprint=text if len(text) <= _LONGEST else "")


def read_fingerprint(label: Label) -> Fingerprint | None:
    """None also for a row that was copied and made to name other code. Its words then decide."""
    parts = _FINGERPRINT.fullmatch(label.fingerprint.lower())
    if not parts or parts[2] != _checksum(label, parts[3]):
        return None
    name, functions = _AT_LINE.sub("", label.function), []
    for each in parts[3].split():
        digests, counts = each.split(":")
        digest, _, decorators = digests.partition("+")
        function = Function(name, 0, 0, Counts(*map(int, counts.split("."))), int(digest, 16))
        functions.append(function._replace(decorators=int(decorators, 16) if decorators else None))
    return Fingerprint(tuple(functions), int(parts[1]))


def _written(function: Function) -> str:
    decorators = "" if function.decorators is None else f"+{function.decorators:x}"
    return f" {function.digest:08x}{decorators}:{'.'.join(map(str, function.counts))}"


def _checksum(label: Label, code: str) -> str:
    words = "\0".join([label.path.replace("\\", "/"), label.function, label.commit, code])
    return f"{zlib.crc32(folded(words).encode(errors='replace')):08x}"
