"""Other languages that use a suffix which we know, such as Qt's translations under `.ts`."""

import re
from typing import NamedTuple

_HEAD = 20_000
_MARKUP = re.compile(
    r"\s*(?:<\?xml\s|<!DOCTYPE\s|<(?:TS|html|tileset)(?:\s+\w+=\"[^\"]*\")+\s*>)", re.IGNORECASE
)
# Their own files may start as markup does.
_HOLD_MARKUP = ("php", "vue", "svelte")


class _Impostor(NamedTuple):
    name: str
    # What one of the first lines starts with in the other language.
    sign: str
    # What one starts with in ours. It outweighs the sign.
    own_sign: str = "(?!)"


_OBJECTIVE_C = (
    r"[ \t]*(?:#[ \t]*(?:import|include|if|define)|@(?:interface|implementation|import)|/[/*])"
)
_PERL = r"[ \t]*(?:use\s+[\w.:]+|my\s+[$@%(]|sub\s+\w|package\s+[\w:]+;)|#!.*perl"
_IMPOSTORS = {
    "m": (
        _Impostor("Mercury", r":-[ \t]*module\b"),
        _Impostor("MATLAB", r"[ \t]*(?:%|function\b|classdef\b|end[ \t]*$)", _OBJECTIVE_C),
        _Impostor("Wolfram", r"[ \t]*(?:\(\*|BeginPackage\[)", _OBJECTIVE_C),
    ),
    "pl": (
        _Impostor("Prolog", r"(?:[a-z]\w*(?:\(.*\))?[ \t]*)?:-(?:\s|\w+\()", _PERL),
        _Impostor("Raku", r"[ \t]*(?:use\s+v6\b|unit\s+(?:module|class)\s)"),
        _Impostor("an XPM image", r"\A/\* XPM \*/"),
    ),
    "fs": (
        _Impostor(
            "GLSL", r"[ \t]*(?:#version\s+\d|void\s+main[ \t]*\(|(?:uniform|varying)\s+\w+\s+\w+;)"
        ),
        _Impostor("Forth", r": \S+ +\( ", r"[ \t]*(?:let|open|module|namespace)\s"),
    ),
    "f90": (_Impostor("Forth", r": \S+ +\( "),),
    "st": (_Impostor("Smalltalk", r"(?:Class|Extension) \{|!?\w+ (?:subclass|methodsFor): "),),
    "r": (_Impostor("Rebol", r"(?:REBOL|Rebol)[ \t]*\["),),
    "gd": (
        _Impostor("GAP", r"[ \t]*Declare(?:Operation|GlobalFunction|Attribute|Category)[ \t]*\("),
    ),
    "pkb": (_Impostor("a playlist", r"\A\[playlist\]"),),
    "shell": (
        _Impostor("Zsh, Fish or C shell", r"\A#!.*\b(?:zsh|t?csh|fish)\b"),
        _Impostor("Tcl", r"exec\s+\S*(?:tclsh|wish|expect)\S*\s.*\$0"),
    ),
    "rust": (_Impostor("RenderScript", r"#pragma\s+(?:version\(|rs\s)"),),
}


def other_language(text: str, dialect: str) -> str | None:
    """The name of what the text is, if it plainly is not in the dialect of its suffix."""
    head = text[:_HEAD]
    if dialect not in _HOLD_MARKUP and _MARKUP.match(head):
        return "XML or HTML"
    if head.startswith("<?hh"):
        return "Hack"
    for name, sign, own_sign in _IMPOSTORS.get(dialect, ()):
        if _starts_a_line(sign, head) and not _starts_a_line(own_sign, head):
            return name
    return None


def _starts_a_line(pattern: str, text: str) -> bool:
    return re.search(f"^(?:{pattern})", text, re.MULTILINE) is not None
