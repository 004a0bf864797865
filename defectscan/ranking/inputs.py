"""The steps that `scan`, `explain` and `backtest` share: the model, the history and the code."""

from typing import NamedTuple

from defectscan.git.log import read_staged_renames
from defectscan.history.dates import day_of
from defectscan.history.fixes.rule import FixRule
from defectscan.history.past import History, read_history
from defectscan.model.scoring import Model
from defectscan.model.store import MODEL_FILE, choose_model
from defectscan.pipeline.project import Project
from defectscan.pipeline.survey import survey
from defectscan.ranking.base_rate import hardly_any_fix
from defectscan.ranking.records import HistorySummary
from defectscan.records import Progress, Survey
from defectscan.wording import counted


class Inputs(NamedTuple):
    survey: Survey
    # None where it was not asked for, or where there is too little of it to use.
    history: History | None
    notes: tuple[str, ...]


def read_inputs(
    project: Project,
    progress: Progress,
    with_history: bool = True,
    paths: list[str] | None = None,
) -> Inputs:
    """Measure the project, and read its history meanwhile."""
    history: History | None = None
    notes = list(project.notes)
    if project.repository and not project.revision and project.repository.is_sparse():
        notes.append(
            "This is a sparse checkout, and only its files are ranked. "
            "'defectscan scan --rev HEAD' ranks them all."
        )

    def read() -> None:
        nonlocal history
        if with_history:
            history = _read_past(project, notes)

    found = survey(project, progress, paths, meanwhile=read)
    return Inputs(found, history, tuple(notes))


def model_of(project: Project, method: str | None) -> Model:
    """For a past revision, only a model that it holds is known to have seen nothing later."""
    today = project.work_tree
    if not project.is_past:
        return choose_model(today.read_project_file, method)
    model = choose_model(project.tree.read_project_file, method)
    if today.read_project_file(MODEL_FILE) in (None, project.tree.read_project_file(MODEL_FILE)):
        return model
    note = "The project's model of today is not used, since it may have learned from later fixes."
    return model._replace(notes=(note, *model.notes))


def summarise(history: History | None) -> HistorySummary | None:
    if history is None:
        return None
    to_source = [edit for edit in history.edits if edit.source_files]
    fixes = sum(edit.is_fix for edit in to_source)
    days = day_of(history.start), day_of(history.now)
    return HistorySummary(history.commit, *days, len(to_source), fixes)


def _read_past(project: Project, notes: list[str]) -> History | None:
    repository = project.repository
    if repository is None:
        return None
    commit = project.revision or repository.find_commit("HEAD")
    if commit is None:
        notes.append("The repository has no commit yet, so the ranking rests on the code alone.")
        return None
    rule = FixRule(project.config.fix_pattern)
    history = read_history(repository, commit, project.tree, rule, project.cache)
    notes += history.notes
    if not any(edit.commit.parents for edit in history.edits):
        notes.append("One commit is no history, so the ranking rests on the code alone.")
        return None
    if (summary := summarise(history)) and hardly_any_fix(history):
        notes.append(
            f"{summary.fixes:,} of {counted(summary.commits, 'commit')} to source match the fix "
            "pattern, so the ranking leans on the other signals, and the level of the risks is "
            "that of other projects. Set 'fix-pattern' to the words that your fixes use."
        )
    if project.revision is None:
        moves = read_staged_renames(repository, commit).items()
        moved = {path: history.files[old] for path, old in moves if old in history.files}
        return history._replace(files={**history.files, **moved})
    return history
