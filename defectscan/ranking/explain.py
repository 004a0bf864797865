"""`explain`: rank the whole project, and look closely at one file or function."""

import os
from bisect import bisect_left
from collections.abc import Sequence
from math import exp
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict

from defectscan.errors import UserError
from defectscan.features import FEATURE_NAMES, feature_matrix
from defectscan.git.log import Commit
from defectscan.history.dates import day_of
from defectscan.metrics.maintainability import maintainability
from defectscan.pipeline.locate import find_function, measure_named
from defectscan.pipeline.scope import narrow, scope_of
from defectscan.ranking.advice.adviser import Adviser
from defectscan.ranking.advice.records import named_places
from defectscan.ranking.explanation import (
    Explanation,
    FormerPlace,
    FunctionProfile,
    Measure,
    PastFix,
)
from defectscan.ranking.inputs import model_of, summarise
from defectscan.ranking.order import Ranking
from defectscan.ranking.overlay import read_overlay, refuse_bad_reports
from defectscan.ranking.records import RankedFunction
from defectscan.ranking.workspace import Workspace
from defectscan.records import SCHEMA

_MOST_FIXES = 10


class ExplainOptions(NamedTuple):
    method: str | None = None
    with_history: bool = True
    coverage: Sequence[Path] = ()


def explain(
    workspace: Workspace, path: Path, name: str | None, options: ExplainOptions
) -> Explanation:
    """`name` is that of a function in the file, or a line in it."""
    if os.path.isdir(path):
        raise UserError(f"{path} is a folder. Give a file, or rank it with 'defectscan scan'.")
    project = workspace.project
    scope = scope_of(project, [path])
    # A wrong name, a missing report or a damaged model is refused before the long work.
    named = measure_named(project, path)
    if name:
        find_function(named, name)
    refuse_bad_reports(options.coverage)
    model = model_of(project, options.method)
    state = workspace.state(project, options.with_history, scope.to_measure)
    shown = narrow(state.survey, scope).files
    state = state.with_guests(shown)
    overlay = read_overlay(project, shown, options.coverage)
    ranking = state.ranking(model).overlaid(overlay.coverage, overlay.labels)
    [index] = ranking.select(scope.holds)
    file = ranking.file(index)
    wanted = ranking.find(file.path, find_function(shown[0], name)) if name else None
    function = wanted or file.riskiest or next(iter(file.functions), None)
    adviser = Adviser(project, ranking.evidence, file)
    fixes = adviser.fixes_of(wanted) if wanted else adviser.fixes
    parts = ranking.risks.files.contributions(index)
    doubts = [f"{path} is only partly understood: {named.doubt}."] if named.doubt else []
    found = Explanation(
        **asdict(file),
        schema=SCHEMA,
        model=model.summary(),
        history=summarise(state.history),
        subject="function" if wanted else "file",
        of=len(ranking.evidence.files),
        measures=_file_measures(ranking, index),
        factors={signal: exp(parts[signal]) for signal in sorted(parts, key=lambda s: -parts[s])},
        function=_profile(ranking, index, function) if function else None,
        recent_fixes=[_past_fix(fix.edit.lead, file.path, adviser) for fix in fixes[:_MOST_FIXES]],
        advice=adviser.on_function(wanted) if wanted else adviser.on_file(),
        notes=[*state.notes, *model.notes, *overlay.notes, *doubts],
    )
    vars(found).update(vars(file))
    return found


def _past_fix(commit: Commit, here: str, adviser: Adviser) -> PastFix:
    changed = adviser.changed[commit.id]
    return PastFix(
        commit=commit.id,
        date=day_of(commit.time),
        subject=commit.subject,
        changes_a_test=commit.id in adviser.with_tests,
        functions=[function.name for path, function in changed if path == here],
        elsewhere=named_places(each for each in changed if each.path != here),
    )


def _file_measures(ranking: Ranking, index: int) -> dict[str, Measure]:
    files, history = ranking.evidence.files, ranking.evidence.history
    columns: dict[str, Sequence[float]] = {
        "lines": [file.lines for file in files],
        "functions": [len(file.functions) for file in files],
        "branches": [
            sum(each.counts.cyclomatic_complexity - 1 for each in file.functions) for file in files
        ],
        "distinct names": [file.vocabulary for file in files],
    }
    if history:
        columns["commits in a year"] = history.file_activity.commits_in_a_year
        columns["fixes in a year"] = history.file_activity.fixes_in_a_year
    members = ranking.evidence.members
    return {name: _measure(values[index], values[:members]) for name, values in columns.items()}


def _profile(ranking: Ranking, index: int, ranked: RankedFunction) -> FunctionProfile:
    evidence, counts = ranking.evidence, ranked.function.counts
    peers = np.flatnonzero((evidence.file_of < evidence.members) | (evidence.file_of == index))
    columns = feature_matrix([evidence.functions[row].counts for row in peers.tolist()]).T
    measures = map(_measure, feature_matrix([counts])[0].tolist(), columns.tolist())
    history = evidence.history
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
