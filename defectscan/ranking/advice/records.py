"""One piece of advice, with its evidence."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from defectscan.ranking.records import LineRange, RankedFunction
from defectscan.records import TOP_LEVEL, Function

AdviceKind = Literal[
    "label", "fixed-lines", "fixed-together", "untested-lines", "fixes-without-tests", "split"
]


class FunctionPlace(NamedTuple):
    path: str
    function: Function


class Advice(NamedTuple):
    kind: AdviceKind
    text: str
    # None where it is about the whole file.
    subject: RankedFunction | None
    # The lines of the file, the ids of the fixes, and the other functions that it rests on.
    lines: Sequence[LineRange] = ()
    commits: Sequence[str] = ()
    functions: Sequence[FunctionPlace] = ()


def is_telling(count: int, total: int) -> bool:
    """Whether so many of a function's fixes make a pattern. Among many, two meet by chance."""
    return count >= max(2, min(total / 5, 4))


def called(function: Function) -> str:
    return "the top-level code" if function.name == TOP_LEVEL else f"`{function.name}`"


def of_its_fixes(count: int, total: int) -> str:
    """'3 of its 5 fixes', 'Both of its fixes'."""
    if count < total:
        return f"{count:,} of its {total:,} fixes"
    return "Both of its fixes" if total == 2 else f"All of its {total:,} fixes"
