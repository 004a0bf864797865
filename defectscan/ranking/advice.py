"""What would lower a risk most: the model's answer for the code as a change would leave it."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import numpy as np

from defectscan.features import Counts, Floats, feature_matrix
from defectscan.model.formula import probability
from defectscan.model.scoring import Model
from defectscan.ranking.order import Ranking
from defectscan.ranking.records import RankedFunction
from defectscan.ranking.standing import BRANCHING, SIZE
from defectscan.records import TOP_LEVEL

# A function within both is not worth splitting.
_EASY_BRANCHES, _EASY_LINES = 10, 40
_MOST_PARTS = 4
_FEWEST_BRANCHES = 4
# A file is worth splitting from here on.
_LONG_FILE = 300
# Half of a text holds more than half of its distinct words (Heaps' law).
_HEAPS = 0.7
_LEAST_GAIN = 0.005
_MOST_STEPS = 3


class Step(NamedTuple):
    text: str
    before: float
    after: float
    # Whether the risks are the file's. If not, they are a function's.
    is_of_file: bool


def advise_function(scored: RankedFunction, model: Model) -> list[Step]:
    return _best(
        [
            Step(text, scored.code_risk, float(model.risk(feature_matrix(parts)).max()), False)
            for text, parts in _rewrites(scored)
        ]
    )


def advise_file(ranking: Ranking, index: int, model: Model) -> list[Step]:
    file, before = ranking.file(index), float(ranking.risks[index])
    steps = []
    for scored in file.functions[:_MOST_STEPS]:
        for text, parts in _rewrites(scored):
            code = (
                file.code_risk
                - scored.code_risk**2
                + (model.risk(feature_matrix(parts)) ** 2).sum()
            )
            after = _risk_with(ranking, index, code=np.log(code + 0.02))
            steps.append(Step(text, before, after, True))
    if file.source.lines >= _LONG_FILE and len(file.functions) > 1:
        after = _risk_with(
            ranking,
            index,
            code=np.log(file.code_risk / 2 + 0.02),
            vocabulary=np.log1p(file.source.vocabulary / 2**_HEAPS),
        )
        text = f"Move about half of its {file.source.lines:,} lines to a file of their own"
        steps.append(Step(text, before, after, True))
    return _best(steps)


def _best(steps: list[Step]) -> list[Step]:
    worthwhile = [step for step in steps if step.before - step.after >= _LEAST_GAIN]
    return sorted(worthwhile, key=lambda step: step.after)[:_MOST_STEPS]


def _risk_with(ranking: Ranking, index: int, **changed: Floats) -> float:
    signals, slopes = ranking.evidence.file_signals, ranking.odds.slopes
    shift = sum(slopes[name] * (value - signals[name][index]) for name, value in changed.items())
    return float(probability(ranking.odds.log_odds[index] + shift))


def _rewrites(scored: RankedFunction) -> Iterator[tuple[str, list[Counts]]]:
    """Each rewrite in words, and the functions that it would leave."""
    counts = scored.function.counts
    name = (
        "the top-level code" if scored.function.name == TOP_LEVEL else f"`{scored.function.name}`"
    )
    branches = BRANCHING.of(counts)
    parts = min(ceil(max(branches / _EASY_BRANCHES, counts.lines / _EASY_LINES)), _MOST_PARTS)
    if parts > 1:
        part = _scaled(counts, 1 / parts, 1 / parts)
        size = SIZE.amount(part) + (f" and {BRANCHING.amount(part)}" if BRANCHING.of(part) else "")
        yield f"Split {name} into {parts} functions of about {size}", [part] * parts
    if branches >= _FEWEST_BRANCHES:
        # A branch takes at least its own line with it.
        kept = max(1 - branches / 2 / max(counts.lines, 1), 0.5)
        fewer = _scaled(counts, kept, 0.5)
        text = (
            f"Cut the branches of {name} from {branches:,} to {BRANCHING.of(fewer):,}, "
            "as with a lookup table or by merging like cases"
        )
        yield text, [fewer]
    if counts.essential_complexity > _FEWEST_BRANCHES:
        text = (
            f"Take the jumps and compound conditions out of {name}, "
            f"so that ev(g) falls from {counts.essential_complexity:,} to 1"
        )
        yield text, [counts._replace(essential_complexity=1)]


def _scaled(counts: Counts, size: float, branching: float) -> Counts:
    return Counts(
        cyclomatic_complexity=1 + ceil((counts.cyclomatic_complexity - 1) * branching),
        essential_complexity=1 + ceil((counts.essential_complexity - 1) * branching),
        design_complexity=1 + ceil((counts.design_complexity - 1) * branching),
        code_lines=ceil(counts.code_lines * size),
        comment_lines=ceil(counts.comment_lines * size),
        blank_lines=ceil(counts.blank_lines * size),
        mixed_lines=round(counts.mixed_lines * size),
        distinct_operators=counts.distinct_operators,
        distinct_operands=ceil(counts.distinct_operands * size**_HEAPS),
        total_operators=ceil(counts.total_operators * size),
        total_operands=ceil(counts.total_operands * size),
    )
