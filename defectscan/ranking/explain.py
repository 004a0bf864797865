"""`explain`: rank the whole project, and look closely at one file or function."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.history.following import FileHistory
from defectscan.history.versions import changed_functions
from defectscan.pipeline.locate import find_function, measure_named, split_target
from defectscan.pipeline.project import DEFAULTS, Options, Project
from defectscan.pipeline.scope import narrow, open_scope
from defectscan.ranking.advice import advise_file, advise_function
from defectscan.ranking.explanation import (
    Explanation,
    PastFix,
    file_factors,
    file_measures,
    profile,
)
from defectscan.ranking.inputs import model_of, read_inputs, summarise
from defectscan.ranking.order import rank
from defectscan.records import Progress, no_progress

_MOST_FIXES = 10


class ExplainOptions(NamedTuple):
    method: str | None = None
    with_history: bool = True
    coverage: Sequence[Path] = ()


_PLAIN = ExplainOptions()


def explain(
    target: str,
    options: ExplainOptions = _PLAIN,
    how: Options = DEFAULTS,
    progress: Progress = no_progress,
) -> Explanation:
    path, name = split_target(target)
    if os.path.isdir(path):
        raise UserError(f"{path} is a folder. Give a file, or rank it with 'defectscan scan'.")
    with open_scope([path], options=how) as scope:
        project = scope.project
        # A wrong name or a damaged model is refused before the long work.
        named = measure_named(project, path)
        if name:
            find_function(named, name)
        model = model_of(project, options.method)
        found = read_inputs(project, progress, options.with_history, scope.to_measure)
        ranking = rank(found, model, narrow(found.survey, scope).files)
        [index] = ranking.select(scope.holds)
        file = ranking.file(index)
        past = found.history and found.history.files.get(file.source.path)
        fixes = _latest_fixes(project, past) if past else []
    wanted = find_function(file.source, name) if name else None
    scored = next((each for each in file.functions if wanted in (None, each.function)), None)
    advice = advise_function(scored, model) if scored else []
    doubts = [f"{path} is only partly understood: {named.doubt}."] if named.doubt else []
    return Explanation(
        file=file,
        total=len(ranking.evidence.files),
        measures=file_measures(ranking, index),
        factors=file_factors(ranking, index),
        function=scored and profile(ranking, index, scored),
        is_of_function=wanted is not None,
        fixes=fixes,
        advice=advice if wanted else [*advise_file(ranking, index, model), *advice[:1]],
        model=model.summary(),
        history=summarise(found.history),
        notes=(*found.notes, *model.notes, *doubts),
    )


def _latest_fixes(project: Project, past: FileHistory) -> list[PastFix]:
    fixes = [edit for edit in reversed(past.edits) if edit.is_fix][:_MOST_FIXES]
    changed = changed_functions(project, [past.changes[fix.commit.id] for fix in fixes])
    return [
        PastFix(fix.commit, fix.changes_a_test, names)
        for fix, names in zip(fixes, changed, strict=True)
    ]
