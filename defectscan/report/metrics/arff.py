"""Each function's features in ARFF, the format that Weka reads."""

import re
from collections.abc import Iterator, Sequence

from defectscan.features import FEATURE_NAMES, feature_matrix
from defectscan.records import SourceFile

_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_SPECIAL = re.compile(r"[\\'\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def render_arff(files: Sequence[SourceFile]) -> str:
    """The columns are those of the CSV: where the function is, then its 21 features."""
    header = [
        "@relation defectscan",
        "",
        *(f"@attribute {name} string" for name in ("file", "function")),
        *(f"@attribute {name} numeric" for name in ("start_line", "end_line", *FEATURE_NAMES)),
        "",
        "@data",
    ]
    return "\n".join([*header, *(row for file in files for row in _rows(file)), ""])


def _rows(file: SourceFile) -> Iterator[str]:
    matrix = feature_matrix([function.counts for function in file.functions])
    for function, features in zip(file.functions, matrix.tolist(), strict=True):
        numbers = (f"{n:.12g}" for n in (function.start_line, function.end_line, *features))
        yield ",".join([_quoted(file.path), _quoted(function.name), *numbers])


def _quoted(text: str) -> str:
    # liac-arff's writer leaves `?` and braces bare, which Weka reads as missing or as syntax.
    # Other control characters have no escape in ARFF, so they are spelled out as text.
    escaped = _SPECIAL.sub(lambda m: _ESCAPES.get(m[0], "\\" + ascii(m[0])[1:-1]), text)
    return f"'{escaped}'"
