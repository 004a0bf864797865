"""A few lines of source, made safe to show. A string may be a secret, so none is shown."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from defectscan.change.tokens import Token, on_lines
from defectscan.metrics.languages import Language
from defectscan.metrics.reading import BLOCK_END
from defectscan.metrics.registry import BEST_EFFORT
from defectscan.wording import shortened

_MOST_LINES = 4
_LONGEST_LINE = 100
_MASK = '"..."'
# These hide nothing, and a check for one would read as another check if they were masked.
_EMPTY_STRINGS = ('""', "''")
# A keyword, a name, a number, an operator, or a shell's option. Any other token may be a literal of
# some kind.
_PLAIN = re.compile(r"[$@#:']{0,2}[\w.]+[?!:]?|\d?\W{1,4}|-[a-zA-Z]{1,4}|--[a-z-]+")
_QUOTED = re.compile(r"""[\w@$]{0,3}(\"{3}|'{3}|["'`])(?:\\.|.)*?\1""")
# All that is copied from between two tokens: spaces, and what a formatter may add or drop.
_LAYOUT = re.compile(r"[\s(),;]*")
_FIELD_OPENERS = ("{", "${", "#{")
# The lexer leaves Ruby's lists of words in pieces. These are how they start.
_WORD_LISTS = frozenset(("%w(", "%W(", "%i(", "%I("))
# The quotes within a raw string of a C++ macro are paired wrongly, so the rest of its line is cut.
_RAW_STRING = re.compile(r'(?<=R"\.\.\.").*')
_WITH_TEMPLATES = ("vue", "svelte")


class Excerpt(NamedTuple):
    lines: tuple[str, ...] = ()
    # How many more lines there are.
    more: int = 0


def excerpt(
    source: Sequence[str], tokens: Sequence[Token], numbers: Sequence[int], language: Language
) -> Excerpt:
    """The lines with these numbers, without their comments. `source` is a file's lines.

    Lines whose strings cannot all be found are only counted.
    """
    tokens = _with_word_lists(tokens) if numbers else ()
    own = [(n, found) for n in numbers if (found := on_lines(tokens, n, n))]
    # These lexers take some strings for code, such as Perl's `q/text/` or a template's attribute.
    is_outside_functions = any(token.function is None for _, found in own for token in found)
    may_be_template = language.dialect in _WITH_TEMPLATES and is_outside_functions
    if language.name in BEST_EFFORT or may_be_template:
        return Excerpt(more=len(own))
    shown = [_masked(source[n - 1].expandtabs(4), found) for n, found in own[:_MOST_LINES]]
    lines = textwrap.dedent("\n".join(shown)).split("\n") if shown else []
    cut = (shortened(line, _LONGEST_LINE) for line in lines)
    return Excerpt(tuple(cut), len(own) - len(shown))


def _with_word_lists(tokens: Sequence[Token]) -> list[Token]:
    """Each list of words becomes one string for each of its lines."""
    words, done = [token.text for token in tokens], 0
    found: list[Token] = []
    for start in (at for at, word in enumerate(words) if word in _WORD_LISTS):
        if start >= done and ")" in words[start:]:
            end = words.index(")", start) + 1
            lines = sorted({token.line for token in tokens[start:end]})
            found += [*tokens[done:start], *(Token(_MASK, line, "string") for line in lines)]
            done = end
    return [*found, *tokens[done:]]


def _masked(line: str, tokens: Sequence[Token]) -> str:
    """The line is built from its tokens, so text that the lexer took for a string cannot show.

    A token that is only implied, such as the brace round an indented block, is left out.
    """
    parts: list[str] = []
    at = 0
    for token in _without_fields(tokens):
        layout = _layout(line, at)
        text = token.text.strip("`") if token.kind == "name" else token.text
        if token.kind == "string" or not _PLAIN.fullmatch(text):
            at += len(layout)
            if found := _QUOTED.match(line, at):
                at = found.end()
            elif line.startswith(text.rstrip(), at):
                at += len(text.rstrip())
            mask = "/.../" if token.kind == "other" and text[0] == "/" else _MASK
            parts += [layout, text.strip() if text.strip() in _EMPTY_STRINGS else mask]
        elif found := re.compile(re.escape(text.rstrip(":") or text), re.I).search(line, at):
            gap = line[at : found.start()]
            parts += [gap if _LAYOUT.fullmatch(gap) else gap[len(gap.rstrip("; ")) :], found[0]]
            at = found.end()
    return _RAW_STRING.sub("", "".join([*parts, _layout(line, at)])).rstrip()


def _layout(line: str, at: int) -> str:
    found = _LAYOUT.match(line, at)
    return found[0] if found else ""


def _without_fields(tokens: Sequence[Token]) -> Iterator[Token]:
    """The code in a formatted string follows the string as tokens. It is masked with the string."""
    fields = depth = 0
    for token in tokens:
        if token.kind == "other" and token.text in _FIELD_OPENERS and (fields or depth):
            fields -= not depth
            depth += 1
        elif depth:
            depth -= token.kind == "other" and token.text.endswith("}")
        elif token.text not in (BLOCK_END, ";"):
            is_plain = token.kind != "string" and _PLAIN.fullmatch(token.text)
            fields = 0 if is_plain else token.text.count("{}") + token.text.count("$")
            yield token
