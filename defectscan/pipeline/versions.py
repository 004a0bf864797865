"""Measuring versions of files that git's objects hold."""

from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple

from defectscan.discovery.trees import StoredTree
from defectscan.git.objects import BlobReader, Entry
from defectscan.pipeline.project import Project, require_repository
from defectscan.pipeline.survey import survey_named
from defectscan.records import Progress, SourceFile, no_progress

# Files measured at once, which are all in memory.
_BATCH = 100


class Blob(NamedTuple):
    """A file's content in git's objects."""

    path: str
    entry: Entry


def measure_blobs(
    project: Project,
    blobs: Iterable[Blob],
    progress: Progress = no_progress,
) -> dict[Blob, SourceFile | str]:
    """Each file's measurement, or why it has none. Versions of one file may be among them."""
    # A folder for each content lets them all stand in one tree, and share the pool and the cache.
    named = [(f"{blob.entry.blob}/{blob.path}", blob) for blob in dict.fromkeys(blobs)]
    measured: dict[Blob, SourceFile | str] = {}
    for start in range(0, len(named), _BATCH):
        progress("Measuring past versions", start, len(named))
        batch = dict(named[start : start + _BATCH])
        with closing(BlobReader(require_repository(project, "Reading the past"))) as reader:
            tree = StoredTree({name: blob.entry for name, blob in batch.items()}, reader)
            paths = {name: blob.path for name, blob in batch.items()}
            found = measure_paths(project._replace(tree=tree), paths)
        measured |= {batch[name]: file for name, file in found.items()}
    return measured


def measure_paths(project: Project, paths: dict[str, str]) -> dict[str, SourceFile | str]:
    """`paths` gives, for each name in the project's tree, the path that users know it by."""
    found = survey_named(project, paths)
    return {
        **{n: f"{path} is not in a language that defectscan reads." for n, path in paths.items()},
        **{n: f"{paths[n]} cannot be measured: {reason}." for n, reason in found.skipped},
        **{file.path: file._replace(path=paths[file.path]) for file in found.files},
    }
