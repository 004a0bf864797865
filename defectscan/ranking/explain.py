"""`explain`: rank the whole project, and look closely at one file or function."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.pipeline.locate import find_function, measure_named, split_target
from defectscan.pipeline.project import DEFAULTS, Options
from defectscan.pipeline.scope import narrow, open_scope
from defectscan.ranking.advice.adviser import Adviser
from defectscan.ranking.explanation import (
    Explanation,
    PastFix,
    file_factors,
    file_measures,
    profile,
)
from defectscan.ranking.inputs import model_of, read_inputs, summarise, with_shown
from defectscan.ranking.order import rank
from defectscan.ranking.overlay import read_overlay, refuse_bad_reports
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
        # A wrong name, a missing report or a damaged model is refused before the long work.
        named = measure_named(project, path)
        if name:
            find_function(named, name)
        refuse_bad_reports(options.coverage)
        model = model_of(project, options.method)
        found = read_inputs(project, progress, options.with_history, scope.to_measure)
        shown = narrow(found.survey, scope).files
        found = with_shown(project, found, shown)
        overlay = read_overlay(project, shown, options.coverage)
        ranking = rank(found, model, shown, overlay.coverage, overlay.labels)
        [index] = ranking.select(scope.holds)
        file = ranking.file(index)
        wanted = ranking.find(file.source.path, find_function(file.source, name)) if name else None
        adviser = Adviser(project, ranking.evidence, file)
        advice = adviser.on_function(wanted) if wanted else adviser.on_file()
    fixes = adviser.fixes_of(wanted) if wanted else adviser.fixes
    function = wanted or file.riskiest
    doubts = [f"{path} is only partly understood: {named.doubt}."] if named.doubt else []
    return Explanation(
        file=file,
        total=len(ranking.evidence.files),
        measures=file_measures(ranking, index),
        factors=file_factors(ranking, index),
        function=function and profile(ranking, index, function),
        is_of_function=wanted is not None,
        fixes=[
            PastFix(edit.lead, edit.lead.id in adviser.with_tests, adviser.changed[edit.lead.id])
            for edit, *_ in fixes[:_MOST_FIXES]
        ],
        advice=advice,
        model=model.summary(),
        history=summarise(found.history),
        coverage=overlay.summary,
        notes=(*found.notes, *model.notes, *overlay.notes, *doubts),
    )
