"""One piece of advice, with its evidence."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from defectscan.ranking.records import RankedFile, RankedFunction
from defectscan.ranking.target import FunctionPlace
from defectscan.records import TOP_LEVEL, Function, LineRange

AdviceKind = Literal[
    "label", "fixed-lines", "fixed-together", "untested-lines", "fixes-without-tests", "split"
]


class NamedPlace(Struct, frozen=True):
    path: str
    name: str
    start_line: int


class Advice(Struct, frozen=True):
    kind: AdviceKind
    text: str
    of: Literal["file", "function"]
    function: str | None
    # The risk of what it is about. What the risk will be once the advice is taken is not known.
    before: float
    after: None
    # The lines of the file, the ids of the fixes, and the other functions that it rests on.
    lines: list[LineRange]
    commits: list[str]
    functions: list[NamedPlace]


def advise(
    kind: AdviceKind,
    text: str,
    ranked: RankedFile | RankedFunction,
    lines: Iterable[LineRange] = (),
    commits: Iterable[str] = (),
    functions: Iterable[FunctionPlace] = (),
) -> Advice:
    name = ranked.name if isinstance(ranked, RankedFunction) else None
    evidence = list(lines), list(commits), named_places(functions)
    return Advice(kind, text, "function" if name else "file", name, ranked.risk, None, *evidence)


def named_places(places: Iterable[FunctionPlace]) -> list[NamedPlace]:
    return [NamedPlace(path, function.name, function.start_line) for path, function in places]


def is_a_pattern(count: int, total: int) -> bool:
    """Whether so many of a function's fixes have something in common that it is no chance."""
    return count >= max(2, total / 2)


def called(function: Function) -> str:
    return "the top-level code" if function.name == TOP_LEVEL else f"`{function.name}`"


def of_its_fixes(count: int, total: int) -> str:
    """'3 of its 5 fixes', 'Both of its fixes'."""
    if count < total:
        return f"{count:,} of its {total:,} fixes"
    return "Both of its fixes" if total == 2 else f"All of its {total:,} fixes"
