"""`explain`: why one file or function ranks where it does, and what to do about it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import exp

import numpy as np
from msgspec.structs import asdict

from defectscan.features import FEATURE_NAMES, feature_matrix
from defectscan.history.dates import day_of
from defectscan.history.records import Touch
from defectscan.metrics.maintainability import maintainability
from defectscan.ranking.advice.adviser import Adviser
from defectscan.ranking.advice.records import named_places
from defectscan.ranking.explanation import (
    Explanation,
    FormerPlace,
    FunctionProfile,
    Measure,
    PastFix,
)
from defectscan.ranking.order import Ranking
from defectscan.ranking.records import RankedFunction
from defectscan.ranking.state import summarise
from defectscan.ranking.target import Target
from defectscan.records import SCHEMA, as_ranges
from defectscan.storage import PROJECT_FOLDER

_MOST_FIXES = 10
_RANKED_ALONE = (
    f"Without git or a {PROJECT_FOLDER}/ folder to mark its project, this file is ranked alone. "
    "A scan of its folder gives other risks."
)


def explain(target: Target) -> Explanation:
    ranking, index, file, wanted = target.ranking, target.index, target.file, target.function
    function = wanted or file.riskiest or next(iter(file.functions), None)
    fixes = target.fixes_of(wanted)
    parts = ranking.risks.files.contributions(index)
    found = Explanation(
        **asdict(file),
        schema=SCHEMA,
        model=target.model.summary(),
        history=summarise(ranking.evidence.history),
        subject="function" if wanted else "file",
        of=len(ranking.evidence.files),
        measures=_file_measures(ranking, index),
        factors={signal: exp(parts[signal]) for signal in sorted(parts, key=lambda s: -parts[s])},
        function=_profile(target, function) if function else None,
        fixes_since=target.fixes_since,
        fix_count=len(fixes),
        recent_fixes=list(_past_fixes(target, fixes[:_MOST_FIXES])),
        advice=Adviser(target).on_function(wanted) if wanted else Adviser(target).on_file(),
        notes=target.notes if target.project.is_whole else [*target.notes, _RANKED_ALONE],
    )
    vars(found).update(vars(file))
    return found


def _past_fixes(target: Target, fixes: Sequence[Touch]) -> Iterator[PastFix]:
    here, guards = target.file.path, target.guards(fixes)
    for fix in fixes:
        lead = fix.edit.lead
        changed, guard = target.changed[lead.id], guards[lead.id]
        with_test = guard.came_with_test
        yield PastFix(
            commit=lead.id,
            date=day_of(lead.time),
            subject=lead.subject,
            changes_a_test=fix.edit.changes_a_test if with_test is None else with_test,
            functions=[function.name for path, function in changed if path == here],
            elsewhere=named_places(each for each in changed if each.path != here),
            lines=as_ranges(fix.wrote),
            tests=list(guard.tests),
            why_no_test=guard.why_none,
        )


def _file_measures(ranking: Ranking, index: int) -> dict[str, Measure]:
    files, history = ranking.evidence.files, ranking.evidence.history
    columns: dict[str, Sequence[float]] = {
        "lines": [file.lines for file in files],
        "functions": [file.function_count for file in files],
        "branches": [
            sum(each.counts.cyclomatic_complexity - 1 for each in file.functions) for file in files
        ],
        "distinct names": [file.vocabulary for file in files],
    }
    if history:
        columns["commits in a year"] = history.file_activity.commits_in_a_year
        columns["fixes in a year"] = history.file_activity.fixes_in_a_year
    own = ranking.evidence.own_files
    return {name: _measure(values[index], values[:own]) for name, values in columns.items()}


def _profile(target: Target, ranked: RankedFunction) -> FunctionProfile:
    ranking, index, history = target.ranking, target.index, target.history
    evidence, counts = ranking.evidence, ranked.function.counts
    peers = np.flatnonzero((evidence.file_of < evidence.own_files) | (evidence.file_of == index))
    columns = feature_matrix([evidence.functions[row].counts for row in peers.tolist()]).T
    measures = map(_measure, feature_matrix([counts])[0].tolist(), columns.tolist())
    moves = history.of_function(ranked.path, ranked.function).moves if history else ()
    maintainability_index, grade = maintainability(counts)
    profile = FunctionProfile(
        **asdict(ranked),
        rank=ranked.rank,
        of=max(len(ranking.listed_risks), ranked.rank),
        moved_from=[
            FormerPlace(path, commit and commit.id, commit and day_of(commit.time))
            for commit, path in moves
        ],
        features=dict(zip(FEATURE_NAMES, measures, strict=True)),
        maintainability_index=maintainability_index,
        grade=grade,
    )
    vars(profile).update(vars(ranked), moves=moves)
    return profile


def _measure(value: float, others: Sequence[float]) -> Measure:
    ascending = sorted(others)
    # Rounded down, so that "more than" is always true.
    percentile = min(99, 100 * bisect_left(ascending, value) // len(ascending))
    return Measure(value, ascending[len(ascending) // 2], percentile)
