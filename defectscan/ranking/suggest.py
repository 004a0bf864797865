"""`label suggest`: the functions to ask a user about."""

from typing import NamedTuple

from defectscan.errors import UnmeasurableError, UserError
from defectscan.labels.evidence import spellings, unlabelled
from defectscan.labels.matching import match_file
from defectscan.labels.stored import project_labels
from defectscan.metrics.limits import MAX_BYTES
from defectscan.metrics.text import source_text
from defectscan.pipeline.project import Project
from defectscan.ranking.records import RankedFunction
from defectscan.ranking.state import model_of
from defectscan.ranking.workspace import Workspace
from defectscan.records import TOP_LEVEL, Function, SourceFile

# Nobody can vouch for more lines than this at one reading, so longer functions are asked last.
_MOST_LINES = 150


class Suggestion(NamedTuple):
    file: SourceFile
    # As `label add` takes it.
    name: str
    ranked: RankedFunction


def suggest(workspace: Workspace, count: int) -> list[Suggestion]:
    """The riskiest functions that have no label yet, and that a person can judge."""
    project = workspace.project
    labels, model = project_labels(project), model_of(project, None)
    state = workspace.state(project)
    if not (files := state.survey.files):
        raise UserError(f"{project.root} holds no source file that defectscan can measure.")
    matches = match_file(project, labels, files, workspace.progress).matches
    is_open = {(file.path, function) for file, function in unlabelled(files, matches)}
    ranking = state.ranking(model)
    functions, file_of = ranking.evidence.functions, ranking.evidence.file_of
    rows = [
        row
        for row in ranking.in_order(range(len(functions)))
        if _can_be_judged(functions[row]) and (files[file_of[row]].path, functions[row]) in is_open
    ]
    rows.sort(key=lambda row: functions[row].end_line - functions[row].start_line >= _MOST_LINES)
    chosen = zip(rows, ranking.functions(rows[:count]), strict=False)
    places = [(files[file_of[row]], ranked) for row, ranked in chosen]
    return [Suggestion(file, spellings(file)[ranked.function], ranked) for file, ranked in places]


def _can_be_judged(function: Function) -> bool:
    """A getter has nothing to judge, and the top level is strewn over its file."""
    return function.name != TOP_LEVEL and function.counts.cyclomatic_complexity > 1


def source_lines(project: Project, suggestion: Suggestion) -> list[str]:
    file, function = suggestion.file, suggestion.ranked.function
    try:
        data = project.tree.read(file.path, MAX_BYTES)
    except UnmeasurableError as error:
        raise UserError(f"Cannot read {file.path}: {error}.") from error
    return source_text(data).split("\n")[function.start_line - 1 : function.end_line]
