"""`scan`: rank a project's files and functions, and keep those that the user asked for."""

from collections import Counter
from collections.abc import Container, Sequence
from pathlib import Path
from typing import NamedTuple

from defectscan.errors import UserError
from defectscan.model.scoring import Model
from defectscan.pipeline.project import DEFAULTS, Options
from defectscan.pipeline.scope import Scope, narrow, open_scope
from defectscan.ranking.budget import spend
from defectscan.ranking.folders import total_folders
from defectscan.ranking.inputs import Inputs, model_of, read_inputs, summarise, with_shown
from defectscan.ranking.order import Ranking, rank
from defectscan.ranking.overlay import read_overlay, refuse_bad_reports
from defectscan.ranking.records import Budget, Scan, Since
from defectscan.ranking.since import changed_since, find_start
from defectscan.records import Progress, Survey, no_progress


class ScanOptions(NamedTuple):
    revision: str | None = None
    method: str | None = None
    train: bool = False
    with_history: bool = True
    top: int | None = None
    # Whether the rows are functions. If not, they are files, each of which holds its functions.
    functions: bool = False
    budget: int | None = None
    since: str | None = None
    coverage: Sequence[Path] = ()
    folders: bool = False


_PLAIN = ScanOptions()


def scan(
    paths: Sequence[Path],
    options: ScanOptions = _PLAIN,
    how: Options = DEFAULTS,
    progress: Progress = no_progress,
) -> Scan:
    for name, count in (("top", options.top), ("budget", options.budget)):
        if count is not None and count < 1:
            raise UserError(f"--{name} is {count}. Give 1 or more.")
    with open_scope(paths, options.revision, how) as scope:
        project = scope.project
        # A wrong name, a missing report or a damaged model is refused before the long work.
        start = None if options.since is None else find_start(project, options.since)
        refuse_bad_reports(options.coverage)
        model = None if options.train else model_of(project, options.method)
        found = own = read_inputs(project, progress, options.with_history, scope.to_measure)
        shown = narrow(found.survey, scope)
        found = with_shown(project, found, shown.files)
        overlay = read_overlay(project, shown.files, options.coverage)
        changed = changed_since(project, start, found.survey.files, shown.files) if start else None
        if model is None:
            from defectscan.learn.train import TrainOptions
            from defectscan.ranking.training import train_for_scan

            whole = own if own.survey.files else Inputs(shown, None, ())
            model = train_for_scan(project, whole, TrainOptions(options.method), progress)
    result = _without_rows(scope, found, shown, model, options)
    result = result._replace(coverage=overlay.summary, notes=(*result.notes, *overlay.notes))
    if options.since and start and changed:
        files = {path for path, _ in changed.functions}
        since = Since(options.since, start, len(changed.functions), len(files))
        result = result._replace(since=since, notes=(*result.notes, *changed.notes))
    if not shown.files:
        return result
    ranking = rank(found, model, shown.files, overlay.coverage, overlay.labels)
    kept = {index: list(ranking.evidence.rows(index)) for index in ranking.select(scope.holds)}
    if changed:
        kept = _only(kept, {ranking.row_of(*each) for each in changed.functions})
    return _with_rows(result, ranking, kept, options)


def _without_rows(
    scope: Scope, found: Inputs, shown: Survey, model: Model, options: ScanOptions
) -> Scan:
    return Scan(
        project=scope.project.root.name,
        revision=scope.project.revision,
        model=model.summary(),
        history=summarise(found.history),
        files=(),
        functions=() if options.functions else None,
        total=0,
        languages=Counter(file.language for file in shown.files),
        skipped=shown.skipped,
        left_out=shown.left_out,
        partly_understood=shown.partly_understood,
        notes=(*found.notes, *model.notes),
        paths=() if "" in scope.folders else sorted({*scope.folders, *scope.files}),
        budget=Budget(options.budget, 0, 0.0, 0.0, ()) if options.budget else None,
        top=options.top,
        folders=() if options.folders else None,
    )


def _with_rows(
    result: Scan, ranking: Ranking, kept: dict[int, list[int]], options: ScanOptions
) -> Scan:
    """`kept` has the rows of each file's functions, the riskiest file first."""
    rows = [row for own in kept.values() for row in own]
    if options.budget is not None:
        rows, budget, notes = spend(ranking, rows, options.budget)
        kept = _only(kept, set(rows))
        result = result._replace(budget=budget, notes=(*result.notes, *notes))
    files = ranking.evidence.files
    covered = kept if options.coverage else {}
    untested = {files[i].path: ranking.untested.risk(i, own) for i, own in covered.items()}
    if options.folders:
        risks = ((files[index], ranking.risks.files.risks.item(index)) for index in kept)
        result = result._replace(folders=total_folders(risks, untested))
    # Records and their reasons are built only for the rows that are shown.
    if options.functions:
        ordered = rows if options.budget else ranking.in_order(rows)
        return result._replace(functions=ranking.functions(ordered[: options.top]), total=len(rows))
    order = list(kept)
    if untested:
        order.sort(key=lambda index: -untested[files[index].path])
    shown = [ranking.file(index, kept[index]) for index in order[: options.top]]
    return result._replace(files=shown, total=len(kept))


def _only(kept: dict[int, list[int]], wanted: Container[int | None]) -> dict[int, list[int]]:
    narrowed = {index: [row for row in rows if row in wanted] for index, rows in kept.items()}
    return {index: rows for index, rows in narrowed.items() if rows}
