"""`backtest`: rank a project as it was, and score that on the fixes that followed."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from defectscan.backtest.figures import file_figures, function_figures
from defectscan.backtest.rankers import SMALLEST_FIRST, compare
from defectscan.backtest.records import (
    Backtest,
    Calibration,
    CalibrationBin,
    FileLead,
    SmallestFirst,
    file_ranker,
    judged_functions,
    known,
)
from defectscan.backtest.verdict import file_verdict, level_of, verdict_sentences
from defectscan.errors import UserError
from defectscan.git.log import Commit
from defectscan.history.dates import MONTH, day_of
from defectscan.history.timeline import mainline_at
from defectscan.model.scoring import Model
from defectscan.pipeline.project import Project, require_repository
from defectscan.pipeline.scope import scope_of
from defectscan.ranking.evidence import has_a_branch
from defectscan.ranking.snapshots import Snapshot, project_timeline, take_snapshot
from defectscan.ranking.state import model_of, summarise
from defectscan.ranking.workspace import Workspace
from defectscan.records import Progress
from defectscan.wording import counted


class BacktestOptions(NamedTuple):
    months: int = 12
    method: str | None = None
    train: bool = False


def backtest(workspace: Workspace, path: Path, options: BacktestOptions) -> Backtest:
    scope, progress = scope_of(workspace.project, [path]), workspace.progress
    timeline = project_timeline(scope.project)
    cut = timeline[-1].time - options.months * MONTH
    start = mainline_at(timeline, cut)
    if start is None:
        raise _too_short(scope.project, timeline, options.months)
    past = workspace.at(start.id)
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
    files = file_figures(comparison.files, options.months)
    functions = function_figures(comparison, options.months)
    followed = summarise(snapshot.future)
    assert followed
    sentences = list(verdict_sentences(followed.commits, followed.fixes, files, functions))
    bins = [CalibrationBin(*each) for each in files.bins]
    result = Backtest(
        as_of=day_of(cut),
        until=day_of(timeline[-1].time),
        months=options.months,
        commit=start.id,
        model=model.summary(),
        history=summarise(snapshot.inputs.history),
        files=files.tally.judged,
        fixed_files=files.tally.fixed,
        commits=followed.commits,
        fixes=followed.fixes,
        results=[file_ranker(name, files) for name in files.auc],
        smallest_first=SmallestFirst(*known(files.fifth_of_lines[SMALLEST_FIRST])),
        leads=[FileLead(name, *known(lead)) for name, lead in files.leads.items()],
        calibration=Calibration(
            files.tally.expected, level_of(files.tally), files.calibration_error, bins
        ),
        functions=judged_functions(functions),
        outcome=file_verdict(files),
        verdict=" ".join(sentence for sentence, _ in sentences),
        skipped=[each for each in found.skipped if scope.holds(each.path)],
        notes=list(dict.fromkeys((*snapshot.inputs.notes, *model.notes, *snapshot.future.notes))),
    )
    result.project, result.sentences = scope.project.root.name, sentences
    result.of_files, result.of_functions = files, functions
    return result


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
