"""`metrics`: the features of each function under the given paths."""

from collections.abc import Sequence
from pathlib import Path

from defectscan.pipeline.scope import narrow, open_scope
from defectscan.pipeline.survey import SurveyOptions, survey
from defectscan.records import Progress, Survey


def measure_paths(
    paths: Sequence[Path], revision: str | None, options: SurveyOptions, progress: Progress
) -> Survey:
    with open_scope(paths, revision) as scope:
        return narrow(survey(scope.project, options, progress, scope.paths), scope, options)
