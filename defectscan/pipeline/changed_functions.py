"""Which functions a past commit changed."""

from collections.abc import Sequence

from defectscan.git.log import Change
from defectscan.git.objects import Entry
from defectscan.pipeline.label_matching import Blob, measure_blobs
from defectscan.pipeline.project import Project
from defectscan.records import SourceFile

_FILE_MODE = "100644"


def versions(change: Change) -> tuple[Blob, Blob]:
    """The file before the change, and after it."""
    return (
        Blob(change.old_path, Entry(_FILE_MODE, change.old_blob)),
        Blob(change.path, Entry(_FILE_MODE, change.new_blob)),
    )


def changed_functions(project: Project, changes: Sequence[Change]) -> list[list[str] | None]:
    """For each change, the functions that it left with new tokens, or None if that is unknown."""
    pairs = [versions(change) for change in changes]
    files = measure_blobs(project, (blob for pair in pairs for blob in pair))
    return [_changed(files[old], files[new]) for old, new in pairs]


def _changed(old: SourceFile | str, new: SourceFile | str) -> list[str] | None:
    if isinstance(old, str) or isinstance(new, str):
        return None
    before = {(function.name, function.digest) for function in old.functions}
    return list({f.name: None for f in new.functions if (f.name, f.digest) not in before})
