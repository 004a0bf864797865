"""What `trend` finds. These records are its JSON."""

from msgspec import Struct

from defectscan.records import SCHEMA


class _PointDetails:
    tangled_lines: int


class Point(_PointDetails, Struct, dict=True):
    revision: str
    commit: str
    date: str
    # Only those in functions, since splitting a file adds imports and headers.
    lines: int
    functions: int
    tangled_share: float
    tangled_functions: int
    # Since the point before. None for the first.
    fixes: int | None


class Mover(Struct, frozen=True):
    """A function whose tangle grew or shrank, where it is now or where it last was."""

    path: str
    name: str
    line: int
    # None for a tangled function that is new, or that is gone.
    tangle_before: int | None
    tangle_after: int | None

    @property
    def growth(self) -> int:
        return (self.tangle_after or 0) - (self.tangle_before or 0)


class _TrendDetails:
    project: str
    notes: list[str]


class Trend(_TrendDetails, Struct, dict=True, kw_only=True):
    schema: int = SCHEMA
    points: list[Point]
    # From the first point to the last.
    worse: list[Mover]
    better: list[Mover]
    summary: str
