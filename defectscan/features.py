"""The 21 features: their names, their order, and how they follow from a function's counts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

# numpy is imported only where it is used, since a commit hook that finds nothing can do without.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float64]
else:
    Floats = Any

# Each feature's name in PROMISE, which is ours too, and in the Metrics Data Program.
MDP_NAMES = {
    "loc": "LOC_TOTAL",
    "v(g)": "CYCLOMATIC_COMPLEXITY",
    "ev(g)": "ESSENTIAL_COMPLEXITY",
    "iv(g)": "DESIGN_COMPLEXITY",
    "n": "HALSTEAD_LENGTH",
    "v": "HALSTEAD_VOLUME",
    "l": "HALSTEAD_LEVEL",
    "d": "HALSTEAD_DIFFICULTY",
    "i": "HALSTEAD_CONTENT",
    "e": "HALSTEAD_EFFORT",
    "b": "HALSTEAD_ERROR_EST",
    "t": "HALSTEAD_PROG_TIME",
    "lOCode": "LOC_EXECUTABLE",
    "lOComment": "LOC_COMMENTS",
    "lOBlank": "LOC_BLANK",
    "locCodeAndComment": "LOC_CODE_AND_COMMENT",
    "uniq_Op": "NUM_UNIQUE_OPERATORS",
    "uniq_Opnd": "NUM_UNIQUE_OPERANDS",
    "total_Op": "NUM_OPERATORS",
    "total_Opnd": "NUM_OPERANDS",
    "branchCount": "BRANCH_COUNT",
}
FEATURE_NAMES = tuple(MDP_NAMES)

# Operators and operands on a line of NASA's median C function: 2.4 and 1.6.
_TOKENS_A_LINE = 4.0


class Counts(NamedTuple):
    """What is counted in a function. The other features are derived from these."""

    cyclomatic_complexity: int
    essential_complexity: int
    design_complexity: int
    code_lines: int
    comment_lines: int
    blank_lines: int
    mixed_lines: int
    distinct_operators: int
    distinct_operands: int
    total_operators: int
    total_operands: int

    @property
    def lines(self) -> int:
        """Lines that hold code, with a comment or without."""
        return self.code_lines + self.mixed_lines

    @property
    def tokens(self) -> int:
        return self.total_operators + self.total_operands

    def without_layout(self) -> "Counts":
        """The same function as any formatter would leave it: its lines follow from its tokens."""
        lines = max(1, round(self.tokens / _TOKENS_A_LINE))
        return self._replace(code_lines=lines, comment_lines=0, blank_lines=0, mixed_lines=0)


def feature_matrix(counts: Sequence[Counts] | Floats) -> Floats:
    """One row for each function, with its columns in the order of FEATURE_NAMES."""
    import numpy as np

    table = np.array(counts, dtype=np.float64).reshape(-1, len(Counts._fields))
    cyclomatic, essential, design, code, comment, blank, mixed = table.T[:7]
    distinct_operators, distinct_operands, operators, operands = table.T[7:]
    length = operators + operands
    volume = length * np.log2(np.maximum(distinct_operators + distinct_operands, 1))
    difficulty = distinct_operators / 2 * _quotient(operands, distinct_operands)
    effort = difficulty * volume
    columns = {
        "loc": code + mixed,
        "v(g)": cyclomatic,
        "ev(g)": essential,
        "iv(g)": design,
        "n": length,
        "v": volume,
        "l": _quotient(np.ones_like(difficulty), difficulty),
        "d": difficulty,
        "i": _quotient(volume, difficulty),
        "e": effort,
        "b": volume / 3000,
        "t": effort / 18,
        "lOCode": code,
        "lOComment": comment,
        "lOBlank": blank,
        "locCodeAndComment": mixed,
        "uniq_Op": distinct_operators,
        "uniq_Opnd": distinct_operands,
        "total_Op": operators,
        "total_Opnd": operands,
        "branchCount": 2 * cyclomatic - 1,
    }
    return np.column_stack([columns[name] for name in FEATURE_NAMES])


def _quotient(numerator: Floats, denominator: Floats) -> Floats:
    """0 where the denominator is."""
    quotient: Floats = numerator / (denominator + (denominator == 0)) * (denominator != 0)
    return quotient
