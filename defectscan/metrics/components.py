"""The scripts of Vue and Svelte files, on the lines where the file has them."""

import re

from defectscan.metrics.reading import Reading
from defectscan.metrics.trees import javascript

_COMMENT_OR_SCRIPT = re.compile(
    r"""<!--.*?(?:-->|\Z)"""
    r"""|<script(?=[\s>])(?P<attributes>(?:[^>"']++|"[^"]*+"?|'[^']*+'?)*+)"""
    r"""(?:(?<=/)>|>(?P<code>.*?)(?:</script\s*>|\Z)|\Z)""",
    re.DOTALL | re.IGNORECASE,
)
_LANGUAGE = re.compile(r"""\b(?:lang|type)\s*=\s*["']?([\w/+]+)""", re.IGNORECASE)
_DIALECTS = {"ts": "typescript", "typescript": "typescript", "tsx": "tsx"}


def read(text: str, dialect: str) -> Reading:
    dialect = "javascript"
    parts: list[str] = []
    end = 0
    for script in _COMMENT_OR_SCRIPT.finditer(text):
        if script["code"] is None:
            continue
        language = _LANGUAGE.search(script["attributes"])
        name = language[1].lower().rpartition("/")[2] if language else ""
        if "json" in name or "template" in name:
            continue
        dialect = _DIALECTS.get(name, dialect)
        parts += ("\n" * text.count("\n", end, script.start("code")), script["code"])
        end = script.end("code")
    return javascript.read("".join(parts), dialect)
