"""C#'s directives, taken out before parsing: the grammar reads only one branch of an `#if`."""

import re

from defectscan.metrics.limits import check_nesting

_DIRECTIVE = re.compile(
    r'\s*#\s*(if|elif|else|endif|define|undef|pragma|nullable|line|error|warning)\b[^"]*$'
)
_NEVER = re.compile(r"\s*#\s*if[\s(]+false[\s)]*(?://|$)")


def without_directives(text: str, every_branch: bool) -> tuple[str, list[int]]:
    """The text that is left, and the lines that were blanked.

    A later branch stays if it and the first are whole statements or members.
    """
    lines = text.split("\n")
    blanked: list[int] = []
    # For each open `#if`: the start of its branch, whether its first branch was whole, and
    # whether this one is never built, and so a comment.
    branches: list[tuple[int, bool | None, bool]] = []
    for index, line in enumerate(lines):
        if "#" not in line or not (directive := _DIRECTIVE.match(line)):
            continue
        lines[index] = ""
        blanked.append(index + 1)
        if directive[1] == "if":
            branches.append((index + 1, None, bool(_NEVER.match(line))))
        elif directive[1] in ("elif", "else", "endif") and branches:
            start, first_is_whole, is_dead = branches.pop()
            if is_dead:
                lines[start:index] = ["//" if dead.strip() else "" for dead in lines[start:index]]
            elif first_is_whole is None:
                first_is_whole = directive[1] != "endif" and _is_whole(lines[start:index])
            elif not (every_branch and first_is_whole and _is_whole(lines[start:index])):
                blanked += [inner + 1 for inner in range(start, index) if lines[inner].strip()]
                lines[start:index] = [""] * (index - start)
            if directive[1] != "endif":
                branches.append((index + 1, first_is_whole, False))
        check_nesting(len(branches))
    return "\n".join(lines), blanked


def _is_whole(lines: list[str]) -> bool:
    code = "".join(line.partition("//")[0].strip() for line in lines)
    return code.count("{") == code.count("}") and code[-1:] in ";}" and not code.startswith("=>")
