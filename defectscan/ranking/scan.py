"""`scan`: rank a project's files and functions, and keep those that the user asked for."""

from collections import Counter
from collections.abc import Container, Sequence
from pathlib import Path
from typing import NamedTuple

from defectscan.pipeline.scope import narrow, scope_of
from defectscan.pipeline.survey import count_passed_over
from defectscan.ranking.budget import spend
from defectscan.ranking.folders import total_folders
from defectscan.ranking.order import Ranking
from defectscan.ranking.overlay import read_overlay, refuse_bad_reports
from defectscan.ranking.records import Budget, CoverageSummary, Scan, Since
from defectscan.ranking.state import Inputs, model_of, summarise
from defectscan.ranking.workspace import Workspace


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
    # The same reports, as the user typed them.
    typed_coverage: Sequence[Path] = ()
    folders: bool = False
    # Whether each file holds only the functions that a table names beside it.
    riskiest_only: bool = False


def scan(workspace: Workspace, paths: Sequence[Path], options: ScanOptions) -> Scan:
    revision = options.revision
    project = workspace.project if revision is None else workspace.at(revision)
    scope = scope_of(project, paths, revision)
    # A wrong name, a missing report or a damaged model is refused before the long work.
    start = None
    if options.since is not None:
        from defectscan.ranking.since import changed_since, find_start

        start = find_start(project, options.since)
    refuse_bad_reports(options.coverage)
    model = None if options.train else model_of(project, options.method)
    own = workspace.state(project, options.with_history, scope.to_measure)
    shown = narrow(own.survey, scope)
    state = own.with_extra_files(shown.files)
    overlay = read_overlay(project, shown.files, options.coverage)
    changed = changed_since(project, start, own.survey.files, shown.files) if start else None
    if model is None:
        from defectscan.learn.train import TrainOptions
        from defectscan.ranking.training import train_for_scan

        whole = own.inputs if own.survey.files else Inputs(shown, None, ())
        model = train_for_scan(project, whole, TrainOptions(options.method), workspace.progress)
    result = Scan(
        model=model.summary(),
        revision=project.revision,
        calibration="history" if state.history else "code-only",
        history=summarise(state.history),
        coverage=None,
        budget=Budget(options.budget, 0, 0.0, 0.0, []) if options.budget else None,
        folders=[] if options.folders else None,
        files=[],
        languages=dict(Counter(file.language for file in shown.files)),
        skipped=list(shown.skipped),
        left_out=list(shown.left_out),
        partly_understood=shown.partly_understood,
        notes=[*state.notes, *model.notes, *overlay.notes],
    )
    if overlay.coverage:
        known, typed = len(overlay.coverage.files), list(map(str, options.typed_coverage))
        result.coverage = CoverageSummary(typed, known, len(shown.files) - known)
    if state.history and state.history.passed_over_note:
        result.notes.append(state.history.passed_over_note)
    result.project, result.top = project.root.name, options.top
    result.paths = () if "" in scope.folders else sorted({*scope.folders, *scope.files})
    result.passed_over = count_passed_over(project, scope.paths)
    result.functions = () if options.functions else None
    if options.since and start and changed:
        files = {path for path, _ in changed.functions}
        result.since = Since(options.since, start, len(changed.functions), len(files))
        result.notes += changed.notes
    if shown.files:
        ranking = state.ranking(model).overlaid(overlay.coverage, overlay.labels)
        kept = {index: list(ranking.evidence.rows(index)) for index in ranking.select(scope.holds)}
        if changed:
            kept = _only(kept, {ranking.row_of(*each) for each in changed.functions})
        _add_rows(result, ranking, kept, options)
    return result


def _add_rows(
    result: Scan, ranking: Ranking, kept: dict[int, list[int]], options: ScanOptions
) -> None:
    """`kept` has the rows of each file's functions, the riskiest file first."""
    rows = [row for own in kept.values() for row in own]
    clean = {row for row, label in ranking.labels.items() if label == "clean"}.intersection(rows)
    result.reviewed = len(clean)
    if options.budget is not None:
        rows, result.budget, notes = spend(ranking, rows, options.budget)
        result.notes += notes
        kept = _only(kept, set(rows))
    files = ranking.evidence.files
    untested = {files[i].path: ranking.untested.risk(i) for i in kept if options.coverage}
    if options.folders:
        risks = ((files[index], ranking.risks.files.risks.item(index)) for index in kept)
        result.folders = total_folders(risks, untested)
    order = sorted(kept, key=lambda i: -untested[files[i].path]) if untested else list(kept)
    # Records and their reasons are built only for the rows that are shown.
    if options.functions:
        if options.budget is None:
            # A list without an end is data for a program, which gets the row with its label.
            also = () if options.top else clean
            rows = ranking.in_order(row for row in rows if ranking.is_listed(row) or row in also)
        result.total, rows = len(rows), rows[: options.top]
        result.functions = ranking.functions(rows)
        kept = _only(kept, set(rows)) if options.top else kept
    else:
        result.total, order = len(kept), order[: options.top]
    shown = {index: kept[index] for index in order if index in kept}
    if options.riskiest_only:
        shown = {index: ranking.named_beside_file(own) for index, own in shown.items()}
    result.files = [ranking.file(index, own) for index, own in shown.items()]


def _only(kept: dict[int, list[int]], wanted: Container[int | None]) -> dict[int, list[int]]:
    narrowed = {index: [row for row in rows if row in wanted] for index, rows in kept.items()}
    return {index: rows for index, rows in narrowed.items() if rows}
