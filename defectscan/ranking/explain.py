"""`explain`: rank the whole project, and look closely at one file or function."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.history.records import History
from defectscan.pipeline.locate import find_function, measure_named, split_target
from defectscan.pipeline.project import DEFAULTS, Options
from defectscan.pipeline.scope import narrow, open_scope
from defectscan.ranking.advice import advise_file, advise_function
from defectscan.ranking.explanation import (
    Explanation,
    PastFix,
    file_factors,
    file_measures,
    profile,
)
from defectscan.ranking.inputs import model_of, read_inputs, summarise, with_shown
from defectscan.ranking.order import rank
from defectscan.records import Progress, SourceFile, no_progress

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
        shown = narrow(found.survey, scope).files
        found = with_shown(project, found, shown)
        ranking = rank(found, model, shown)
        [index] = ranking.select(scope.holds)
        file = ranking.file(index)
        fixes = _latest_fixes(found.history, file.source) if found.history else []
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


def _latest_fixes(history: History, file: SourceFile) -> list[PastFix]:
    fixed = {f.name: history.of_function(file.path, f).fixes for f in file.functions}
    return [
        PastFix(
            fix.edit.commit,
            fix.edit.changes_a_test,
            [name for name, own in fixed.items() if any(t.edit.lead == fix.edit.lead for t in own)],
        )
        for fix in history.of_file(file.path).fixes[:_MOST_FIXES]
    ]
