"""Changes made to order in today's code: a small fix is reversed, or is kept through a refactoring.

They are made as text, with no help from the rule's own comparison, and need only be readable by
the lexer.
"""

import random
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from defectscan.change.tokens import Token

# How a file of each suffix opens and closes a function, and ends a statement.
_SYNTAX = {
    "py": ("def {}({}):", "", ""),
    "rb": ("def {}({})", "end", ""),
    "go": ("func {}({}) {{", "}", ""),
    "rs": ("fn {}({}) {{", "}", ";"),
    **dict.fromkeys(("kt", "kts"), ("fun {}({}) {{", "}", "")),
    **dict.fromkeys(("js", "ts", "php"), ("function {}({}) {{", "}", ";")),
    **dict.fromkeys(("c", "h", "cc", "java", "cs"), ("static void {}({}) {{", "}", ";")),
}
_STATEMENT = re.compile(r"\s*[\w$][^,]*(?:\(.*\)|=.*[\w)\]\"']);?\s*")


class Patch(NamedTuple):
    """One hunk of a fix: where its lines stand today, counted from 0, and what they replaced."""

    start: int
    end: int
    old: list[str]


class Site(NamedTuple):
    """A small fix that stands, word for word, in today's version of a file."""

    suffix: str
    lines: list[str]
    tokens: Sequence[Token]
    patches: list[Patch]
    # The lines of the function that holds the first patch, counted from 0.
    function: range


def find_patches(before: list[str], after: list[str], today: list[str]) -> list[Patch] | None:
    """None unless each hunk is found once. A hunk that only deletes is found by the line above."""
    patches = []
    for tag, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag != "equal":
            for margin in range(c == d, 4):
                wanted = after[max(c - margin, 0) : d + margin]
                found = [n for n in range(len(today)) if today[n : n + len(wanted)] == wanted]
                if len(found) < 2:
                    break
            if len(found) != 1:
                return None
            start = found[0] + min(margin, c)
            patches.append(Patch(start, start + d - c, before[a:b]))
    return sorted(patches)


def plant(site: Site, seed: str) -> dict[str, list[str] | None]:
    """The file after each kind of change, or None where this site allows none of that kind."""
    chance = random.Random(seed)
    return {
        "reversed": _patched(site.lines, site.patches),
        "reversed, with another edit": _with_another_edit(site, chance),
        "kept, renamed": _renamed(site, site.lines, chance),
        "kept, moved": _moved(site),
        "kept, in a helper": _in_a_helper(site, None),
        "kept, in a helper and renamed": _in_a_helper(site, chance),
    }


def _patched(lines: list[str], patches: Sequence[Patch]) -> list[str]:
    lines = list(lines)
    for start, end, old in sorted(patches, reverse=True):
        lines[start:end] = old
    return lines


def _with_another_edit(site: Site, chance: random.Random) -> list[str] | None:
    """A statement anywhere in the function, even beside the fix, is added, edited or deleted."""
    taken = {n for patch in site.patches for n in range(patch.start, patch.end)}
    free = [n for n in site.function[1:] if n not in taken and _STATEMENT.fullmatch(site.lines[n])]
    free = [n for n in free if site.lines[n].count("(") == site.lines[n].count(")")]
    kind = chance.choice(("add", "edit", "delete", "rename"))
    if kind == "rename" or not free:
        return _renamed(site, _patched(site.lines, site.patches), chance, site.function)
    at = chance.choice(free)
    line, names = site.lines[at], _variables(site, site.function) or ["value"]
    added = f"{_margin(line)}note_progress({chance.choice(names)}){_SYNTAX[site.suffix][2]}"
    head, closer, tail = line.partition(")")
    edited = f"{head} + extra{closer}{tail}"
    new = {"add": [added, line], "edit": [edited], "delete": []}[kind]
    return _patched(site.lines, [*site.patches, Patch(at, at + 1, new)])


def _variables(site: Site, lines: Sequence[int]) -> list[str]:
    triples = zip(site.tokens, site.tokens[1:], site.tokens[2:], strict=False)
    names = {
        token.text
        for before, token, after in triples
        if token.kind == "name" and token.line - 1 in lines and token.text.islower()
        if before.text not in (".", "->", "::") and after.text != "("
    }
    return sorted(names - {"self", "this", "$this", "nil", "err", "null", "true", "false"})


def _rename(lines: Sequence[str], name: str) -> list[str]:
    pattern = re.compile(rf"(?<![\w.>]){re.escape(name)}\b")
    return [pattern.sub(f"{name}_new", line) for line in lines]


def _renamed(
    site: Site, lines: list[str], chance: random.Random, among: Sequence[int] = ()
) -> list[str] | None:
    """One variable of the fix's lines, or of the lines `among`, has a new name in the function."""
    own = among or [n for patch in site.patches for n in range(patch.start, patch.end)]
    if not (names := _variables(site, own)):
        return None
    start, end = site.function.start, site.function.stop + len(lines) - len(site.lines)
    return [*lines[:start], *_rename(lines[start:end], chance.choice(names)), *lines[end:]]


def _moved(site: Site) -> list[str] | None:
    """The function changes places with the lines up to the start of another one like it."""
    lines, start, end = site.lines, site.function.start, site.function.stop
    margin = _margin(lines[start])
    heads = {t.function: t.line - 1 for t in reversed(site.tokens) if t.function is not None}
    others = [n for n in heads.values() if _margin(lines[n]) == margin and n not in site.function]
    if not others:
        return None
    to = max(others, key=lambda n: abs(n - start))
    return _patched(lines, [Patch(start, end, []), Patch(to, to, lines[start:end])])


def _in_a_helper(site: Site, chance: random.Random | None) -> list[str] | None:
    """The fix's longest hunk becomes a function, and a call stands in its place."""
    start, end, _ = max(site.patches, key=lambda patch: patch.end - patch.start)
    body, names = site.lines[start:end], _variables(site, range(start, end))
    text = "".join(body)
    if start not in site.function[1:] or not names or text.rstrip().endswith((":", ",")):
        return None
    if any(text.count(opener) != text.count(closer) for opener, closer in ("()", "{}", "[]")):
        return None
    head, tail, stop = _SYNTAX[site.suffix]
    helper = [head.format("new_helper", ", ".join(names)), *body, tail]
    for name in names if chance else ():
        helper = _rename(helper, name)
    helper[0] = _margin(site.lines[site.function.start]) + helper[0]
    margin = _margin(next(filter(str.strip, body)))
    call = Patch(start, end, [f"{margin}new_helper({', '.join(names)}){stop}"])
    return _patched(site.lines, [call, Patch(site.function.stop, site.function.stop, helper)])


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
