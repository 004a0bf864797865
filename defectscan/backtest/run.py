"""`backtest`: rank a project as it was, and score that on the fixes that followed."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from defectscan.backtest.figures import Backtest, judge
from defectscan.backtest.rankers import judged_files, set_up
from defectscan.errors import UserError
from defectscan.git.log import Commit
from defectscan.history.dates import MONTH, day_of
from defectscan.history.future import read_future
from defectscan.history.timeline import mainline_at, read_timeline
from defectscan.model.scoring import Model
from defectscan.pipeline.project import Options, Project, at_revision, require_repository
from defectscan.pipeline.scope import open_scope
from defectscan.ranking.evidence import gather_evidence
from defectscan.ranking.inputs import model_of, read_inputs, summarise
from defectscan.ranking.weights import bundled_weights
from defectscan.records import Progress, Survey
from defectscan.wording import counted


class BacktestOptions(NamedTuple):
    months: int = 12
    method: str | None = None
    train: bool = False


def backtest(path: Path, options: BacktestOptions, how: Options, progress: Progress) -> Backtest:
    with open_scope([path], options=how) as scope:
        timeline = _timeline(scope.project)
        cut = timeline[-1].time - options.months * MONTH
        start = mainline_at(timeline, cut)
        if start is None:
            raise _too_short(scope.project, timeline, options.months)
        with at_revision(scope.project, start.id) as past:
            found = read_inputs(past, progress)
            model = _model(past, found.survey, options, progress)
            future = read_future(past, found.survey.files, timeline[-1].id, timeline, progress)
    files = found.survey.files
    evidence = gather_evidence(files, model, found.history) if files else None
    judged = [i for i in judged_files(evidence) if scope.holds(files[i].path)] if evidence else []
    if evidence is None or not judged:
        raise UserError(
            f"On {day_of(cut)}, {'this folder' if path == Path() else path} held no source file "
            "with a branch, so there is no ranking to judge. Try fewer --months."
        )
    fixes = {file.path: len(future.of_file(file.path).fixes) for file in files}
    to_source = [edit for edit in future.edits if edit.source_files]
    return Backtest(
        project=scope.project.root.name,
        commit=start.id,
        as_of=day_of(cut),
        until=day_of(timeline[-1].time),
        months=options.months,
        model=model.summary(),
        history=summarise(found.history),
        commits=len(to_source),
        fixes=len({edit.lead.id for edit in to_source if edit.is_fix}),
        figures=judge(set_up(evidence, bundled_weights(), fixes, judged), options.months),
        skipped=[each for each in found.survey.skipped if scope.holds(each.path)],
        notes=(*found.notes, *model.notes, *future.notes),
    )


def _model(past: Project, found: Survey, options: BacktestOptions, progress: Progress) -> Model:
    if not (options.train and found.files):
        return model_of(past, options.method)
    from defectscan.learn.train import TrainOptions, train_for_scan

    return train_for_scan(past, found, TrainOptions(options.method, mine=True), progress)


def _timeline(project: Project) -> list[Commit]:
    repository = require_repository(project, "A backtest")
    head = repository.find_commit("HEAD")
    if head is None:
        raise UserError(f"{project.root} has no commit yet, so there is no past to test on.")
    return read_timeline(repository, head)[0]


def _too_short(project: Project, timeline: Sequence[Commit], months: int) -> UserError:
    spans = range(min(months - 1, (timeline[-1].time - timeline[0].time) // MONTH), 0, -1)
    most = next((n for n in spans if mainline_at(timeline, timeline[-1].time - n * MONTH)), 0)
    if require_repository(project, "A backtest").shallow_commits():
        advice = "This is a shallow clone: run 'git fetch --unshallow'."
    elif most:
        advice = f"Try --months {max(most // 2, 1)}, which leaves some history to rank by."
    else:
        advice = "A backtest needs at least a month of it."
    reach = counted(most, "month") if most else "less than a month"
    return UserError(f"The history is shorter than --months {months}: it covers {reach}. {advice}")
