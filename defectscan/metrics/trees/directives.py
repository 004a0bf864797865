"""The directives of C# and Swift, taken out before parsing so that every branch is read."""

import re
from bisect import bisect_left
from collections.abc import Callable

from defectscan.metrics.limits import check_nesting
from defectscan.metrics.reading import Tokens

_NEVER = re.compile(r"\s*#\s*if[\s(]+false[\s)]*(?://|$)")


def without_directives(
    text: str, directives: re.Pattern[str], is_whole: Callable[[list[str]], bool]
) -> tuple[str, list[int]]:
    """The text that is left, and the lines that were blanked.

    `directives` matches a line, and gives its keyword. A later branch stays if `is_whole` says that
    its lines and those of the first are whole statements or members.
    """
    lines = text.split("\n")
    blanked: list[int] = []
    # For each open `#if`: the start of its branch, whether its first branch was whole, and
    # whether this one is never built, and so a comment.
    branches: list[tuple[int, bool | None, bool]] = []
    for index, line in enumerate(lines):
        if "#" not in line or not (directive := directives.match(line)):
            continue
        lines[index] = ""
        blanked.append(index + 1)
        if directive[1] == "if":
            branches.append((index + 1, None, bool(_NEVER.match(line))))
        elif directive[1] in ("elif", "elseif", "else", "endif") and branches:
            start, first_is_whole, is_dead = branches.pop()
            if is_dead:
                lines[start:index] = ["//" if dead.strip() else "" for dead in lines[start:index]]
            elif first_is_whole is None:
                first_is_whole = directive[1] != "endif" and is_whole(lines[start:index])
            elif not (first_is_whole and is_whole(lines[start:index])):
                blanked += [inner + 1 for inner in range(start, index) if lines[inner].strip()]
                lines[start:index] = [""] * (index - start)
            if directive[1] != "endif":
                branches.append((index + 1, first_is_whole, False))
        check_nesting(len(branches))
    return "\n".join(lines), blanked


def note_lines(tokens: Tokens, blanked: list[int]) -> None:
    """The lines that were blanked are still lines of code."""
    tokens.more_lines += [(bisect_left(tokens.lines, line), line, line) for line in blanked]
