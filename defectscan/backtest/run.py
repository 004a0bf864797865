"""`backtest`: rank a project as it was, and score that on the fixes that followed."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from defectscan.backtest.figures import FileFigures, FunctionFigures, file_figures, function_figures
from defectscan.backtest.rankers import compare
from defectscan.errors import UserError
from defectscan.git.log import Commit
from defectscan.history.dates import MONTH, day_of
from defectscan.history.timeline import mainline_at
from defectscan.model.scoring import Model
from defectscan.pipeline.project import Options, Project, at_revision, require_repository
from defectscan.pipeline.scope import open_scope
from defectscan.ranking.evidence import has_a_branch
from defectscan.ranking.inputs import model_of, summarise
from defectscan.ranking.records import HistorySummary
from defectscan.ranking.snapshots import Snapshot, project_timeline, take_snapshot
from defectscan.records import Omission, Progress
from defectscan.wording import counted


class BacktestOptions(NamedTuple):
    months: int = 12
    method: str | None = None
    train: bool = False


class Backtest(NamedTuple):
    project: str
    # The commit that was ranked, the day on which it was the latest, and the last day judged.
    commit: str
    as_of: str
    until: str
    months: int
    model: Mapping[str, Any]
    history: HistorySummary | None
    # The commits to source that followed, and the fixes among them.
    commits: int
    fixes: int
    files: FileFigures
    functions: FunctionFigures
    skipped: Sequence[Omission]
    notes: Sequence[str]


def backtest(path: Path, options: BacktestOptions, how: Options, progress: Progress) -> Backtest:
    with open_scope([path], options=how) as scope:
        timeline = project_timeline(scope.project)
        cut = timeline[-1].time - options.months * MONTH
        start = mainline_at(timeline, cut)
        if start is None:
            raise _too_short(scope.project, timeline, options.months)
        with at_revision(scope.project, start.id) as past:
            snapshot = take_snapshot(past, timeline[-1], timeline, progress)
            found = snapshot.inputs.survey
            kept = [index for index, file in enumerate(found.files) if scope.holds(file.path)]
            if not any(has_a_branch(found.files[index]) for index in kept):
                raise UserError(
                    f"On {day_of(cut)}, {'this folder' if path == Path() else path} held no source "
                    "file with a branch, so there is no ranking to judge. Try fewer --months."
                )
            model = _model(past, snapshot, options, progress)
    comparison = compare(snapshot.evidence(model), snapshot.outcome, kept)
    followed = summarise(snapshot.future)
    assert followed
    return Backtest(
        project=scope.project.root.name,
        commit=start.id,
        as_of=day_of(cut),
        until=day_of(timeline[-1].time),
        months=options.months,
        model=model.summary(),
        history=summarise(snapshot.inputs.history),
        commits=followed.commits,
        fixes=followed.fixes,
        files=file_figures(comparison.files, options.months),
        functions=function_figures(comparison, options.months),
        skipped=[each for each in found.skipped if scope.holds(each.path)],
        notes=tuple(dict.fromkeys((*snapshot.inputs.notes, *model.notes, *snapshot.future.notes))),
    )


def _model(
    past: Project, snapshot: Snapshot, options: BacktestOptions, progress: Progress
) -> Model:
    if not options.train:
        return model_of(past, options.method)
    from defectscan.learn.train import TrainOptions
    from defectscan.ranking.training import train_for_scan

    how = TrainOptions(options.method, mine=True)
    return train_for_scan(past, snapshot.inputs, how, progress)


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
