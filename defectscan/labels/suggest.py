"""Choosing the functions to ask a user about."""

import webencodings

from defectscan.errors import UnmeasurableError, UserError
from defectscan.features import feature_matrix
from defectscan.labels.evidence import spellings, unlabelled
from defectscan.labels.matching import match_file
from defectscan.labels.outcomes import Suggestion
from defectscan.labels.stored import project_labels
from defectscan.labels.uncertainty import choose
from defectscan.metrics.limits import MAX_BYTES
from defectscan.model.store import choose_model
from defectscan.pipeline.project import Project
from defectscan.pipeline.survey import survey
from defectscan.records import TOP_LEVEL, Progress


def suggest(project: Project, count: int, progress: Progress) -> list[Suggestion]:
    labels = project_labels(project)
    model = choose_model(project.tree.read_project_file)
    files = survey(project, progress=progress).files
    if not files:
        raise UserError(f"{project.root} holds no source file that defectscan can measure.")
    matches = match_file(project, labels, files, progress).matches
    # The top level is strewn over its file, so it cannot be read and judged at a glance.
    pool = [(file, f) for file, f in unlabelled(files, matches) if f.name != TOP_LEVEL]
    choices = choose(
        model.formula,
        feature_matrix([function.counts for _, function in pool]),
        feature_matrix([function.counts for match in matches for function in match.functions]),
        count,
    )
    chosen = [(*pool[choice.row], choice) for choice in choices]
    return [Suggestion(file, f, spellings(file)[f], choice) for file, f, choice in chosen]


def source_lines(project: Project, suggestion: Suggestion) -> list[str]:
    file, function = suggestion.file, suggestion.function
    try:
        data = project.tree.read(file.path, MAX_BYTES)
    except UnmeasurableError as error:
        raise UserError(f"Cannot read {file.path}: {error}.") from error
    text: str = webencodings.decode(data, "utf-8")[0]
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return lines[function.start_line - 1 : function.end_line]
