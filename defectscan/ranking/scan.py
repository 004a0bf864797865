"""`scan`: rank a project's files, and keep those that the user asked for."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from defectscan.model.scoring import Model
from defectscan.pipeline.project import Options
from defectscan.pipeline.scope import Scope, narrow, open_scope
from defectscan.ranking.budget import within_budget
from defectscan.ranking.evidence import gather_evidence
from defectscan.ranking.inputs import Inputs, model_of, read_inputs, summarise
from defectscan.ranking.order import Ranking
from defectscan.ranking.records import Scan
from defectscan.records import Progress, Survey
from defectscan.wording import counted


class ScanOptions(NamedTuple):
    revision: str | None = None
    method: str | None = None
    train: bool = False
    with_history: bool = True
    top: int | None = None
    functions: bool = False
    budget: int | None = None


def scan(paths: Sequence[Path], options: ScanOptions, how: Options, progress: Progress) -> Scan:
    with open_scope(paths, options.revision, how) as scope:
        project = scope.project
        # A damaged model is refused before the long work.
        model = None if options.train else model_of(project, options.method)
        found = read_inputs(project, progress, options.with_history, scope.to_measure)
        shown = narrow(found.survey, scope)
        if model is None:
            from defectscan.learn.train import TrainOptions, train_for_scan

            whole = found.survey if found.survey.files else shown
            model = train_for_scan(project, whole, TrainOptions(options.method), progress)
    empty = _without_files(scope, found, shown, model)
    return _with_files(empty, rank(found, shown, model), scope, options) if shown.files else empty


def rank(found: Inputs, shown: Survey, model: Model) -> Ranking:
    """The project's files, and any others among those to be shown."""
    own = {file.path for file in found.survey.files}
    guests = [file for file in shown.files if file.path not in own]
    return Ranking(gather_evidence(found.survey.files, model, found.history, guests))


def _without_files(scope: Scope, found: Inputs, shown: Survey, model: Model) -> Scan:
    return Scan(
        project=scope.project.root.name,
        revision=scope.project.revision,
        model=model.summary(),
        history=summarise(found.history),
        files=(),
        functions=None,
        total=0,
        languages=Counter(file.language for file in shown.files),
        skipped=shown.skipped,
        left_out=shown.left_out,
        partly_understood=shown.partly_understood,
        budget=None,
        notes=(*found.notes, *model.notes),
    )


def _with_files(result: Scan, ranking: Ranking, scope: Scope, options: ScanOptions) -> Scan:
    indices = ranking.select(scope.holds)
    if options.budget is not None:
        indices, budget = within_budget(ranking, indices, options.budget)
        too_small = [] if indices else [f"No file fits in {counted(options.budget, 'line')}."]
        result = result._replace(budget=budget, notes=(*result.notes, *too_small))
    if options.functions:
        total = sum(len(ranking.evidence.files[index].functions) for index in indices)
        return result._replace(functions=ranking.functions(indices, options.top), total=total)
    files = [ranking.file(index) for index in indices[: options.top]]
    return result._replace(files=files, total=len(indices))
