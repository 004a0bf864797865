"""`explain`: rank the whole project, and look closely at one file or function."""

import os
from collections.abc import Sequence

from defectscan.errors import UserError
from defectscan.git.objects import Entry
from defectscan.history.following import FileHistory
from defectscan.pipeline.label_matching import Blob, measure_blobs
from defectscan.pipeline.locate import find_function, measure_named, split_target
from defectscan.pipeline.project import Project
from defectscan.pipeline.ranking import model_of, study, summarise
from defectscan.pipeline.scan import rank
from defectscan.pipeline.scope import narrow, open_scope
from defectscan.pipeline.survey import SurveyOptions
from defectscan.ranking.advice import advise_file, advise_function
from defectscan.ranking.explanation import (
    Explanation,
    PastFix,
    file_factors,
    file_measures,
    profile,
)
from defectscan.records import Progress, SourceFile

_MOST_FIXES = 10
_FILE_MODE = "100644"


def explain(
    target: str,
    method: str | None,
    with_history: bool,
    surveying: SurveyOptions,
    progress: Progress,
) -> Explanation:
    path, name = split_target(target)
    if os.path.isdir(path):
        raise UserError(f"{path} is a folder. Give a file, or rank it with 'defectscan scan'.")
    with open_scope([path]) as scope:
        project = scope.project
        # A wrong name or a damaged model is refused before the long work.
        named = measure_named(project, path)
        if name:
            find_function(named, name)
        model = model_of(project, method)
        only = None if project.is_whole else scope.paths
        found = study(project, surveying, progress, with_history, only)
        ranking = rank(found, narrow(found.survey, scope, surveying), model)
        [index] = ranking.select(scope.holds)
        file = ranking.file(index)
        past = found.history and found.history.files.get(file.source.path)
        fixes = _latest_fixes(project, past) if past else []
    wanted = find_function(file.source, name) if name else None
    scored = next((each for each in file.functions if wanted in (None, each.function)), None)
    advice = advise_function(scored, model) if scored else []
    doubts = [f"{path} is only partly understood: {named.doubt}."] if named.doubt else []
    return Explanation(
        file=file,
        total=len(ranking.evidence.files),
        measures=file_measures(ranking, index),
        factors=file_factors(ranking, index),
        function=scored and profile(ranking, index, scored),
        is_of_function=wanted is not None,
        fixes=fixes,
        advice=advice if wanted else [*advise_file(ranking, index, model), *advice[:1]],
        model=model.summary(),
        history=summarise(found.history),
        notes=(*found.notes, *model.notes, *doubts),
    )


def _latest_fixes(project: Project, past: FileHistory) -> list[PastFix]:
    fixes = [edit for edit in reversed(past.edits) if edit.is_fix][:_MOST_FIXES]
    versions = [
        (
            Blob(c.old_path, Entry(_FILE_MODE, c.old_blob)),
            Blob(c.path, Entry(_FILE_MODE, c.new_blob)),
        )
        for c in (past.changes[fix.commit.id] for fix in fixes)
    ]
    files = measure_blobs(project, (blob for pair in versions for blob in pair))
    return [
        PastFix(fix.commit, fix.changes_a_test, _changed(files[old], files[new]))
        for fix, (old, new) in zip(fixes, versions, strict=True)
    ]


def _changed(old: SourceFile | str, new: SourceFile | str) -> Sequence[str] | None:
    if isinstance(old, str) or isinstance(new, str):
        return None
    before = {(function.name, function.digest) for function in old.functions}
    return list({f.name: None for f in new.functions if (f.name, f.digest) not in before})
