"""The traces of many files. Only those that an edit or a commit has outdated are made anew."""

import hashlib
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from typing import NamedTuple

import msgspec

from defectscan.errors import UnmeasurableError
from defectscan.git.objects import BlobReader
from defectscan.git.repository import for_git
from defectscan.history.file_changes import FileChanges
from defectscan.history.log import Log
from defectscan.history.log_cache import LogCache
from defectscan.history.tables import Trace, pack_trace
from defectscan.history.trace import Tracer
from defectscan.metrics.limits import MAX_BYTES
from defectscan.pipeline.pool import in_batches, run_in_forks
from defectscan.records import Progress, SourceFile

# Files are traced in batches that have about this many changes.
_BATCH, _FEWEST_BATCHES_FOR_WORKERS = 1000, 4
_TRACE = msgspec.msgpack.Decoder(Trace)


class BlobOfFile(NamedTuple):
    file: SourceFile
    blob: str


class _HeldTraces(NamedTuple):
    """What a process keeps for its next question: by path, traces through this log alone."""

    log: Log
    by_path: dict[str, tuple[BlobOfFile, Trace]]


def read_traces(
    logs: LogCache, changes: FileChanges, versions: Sequence[BlobOfFile], progress: Progress
) -> list[Trace]:
    project, traces = logs.project, {}
    key = f"traces:{bool(project.revision)}:{changes.all_years}"
    held: _HeldTraces | None = project.cache.held.get(key)
    if held is None or held.log is not changes.log:
        held = project.cache.held[key] = _HeldTraces(changes.log, {})
    for version in versions:
        known = held.by_path.get(path := version.file.path)
        if known and known[0] == version and not changes.has_uncommitted(known[1].paths):
            traces[path] = known[1]
    others = [version for version in versions if version.file.path not in traces]
    for version, trace in zip(others, _through_cache(logs, changes, others, progress), strict=True):
        traces[version.file.path] = trace
        if trace.is_lasting and not changes.has_uncommitted(trace.paths):
            held.by_path[version.file.path] = version, trace
    return [traces[version.file.path] for version in versions]


def _through_cache(
    logs: LogCache, changes: FileChanges, wanted: Sequence[BlobOfFile], progress: Progress
) -> list[Trace]:
    project, traces = logs.project, {}
    settings = hashlib.sha256(f"{logs.scope.stamp}{changes.all_years}".encode()).digest()
    versions = {_key(version, changes, settings): version for version in wanted}
    for key, packed in project.cache.get_all(list(versions)).items():
        trace = _TRACE.decode(packed)
        # The key covers the commits of the file's own path. If its code came from other paths, the
        # commits of those are checked here.
        if len(trace.paths) == 1 or trace.stamp == changes.stamp(trace.paths):
            traces[key] = trace
    paths = {key: file.path for key, (file, _) in versions.items() if key not in traces}
    changes.load(paths.values())
    sizes = {key: 1 + len(changes.of_path(path)) for key, path in paths.items()}
    batches = in_batches(sorted(sizes, key=sizes.__getitem__)[::-1], sizes.__getitem__, _BATCH)

    def read(reader: BlobReader, blob: str) -> bytes:
        """The content is read by its blob, since the file may have been saved again meanwhile."""
        contents = logs.diffs.contents
        with suppress(UnmeasurableError):
            return contents[blob] if blob in contents else reader.read(blob, MAX_BYTES)
        return b""

    def trace_batch(keys: list[str]) -> list[Trace]:
        with closing(BlobReader(logs.repository)) as reader:
            return [
                pack_trace(Tracer(file, blob, partial(read, reader, blob), changes).run(), changes)
                for file, blob in map(versions.__getitem__, keys)
            ]

    workers = project.options.jobs if len(batches) >= _FEWEST_BATCHES_FOR_WORKERS else 1
    for keys, found in run_in_forks(trace_batch, batches, workers):
        new = dict(zip(keys, found, strict=True))
        project.cache.put({k: msgspec.msgpack.encode(t) for k, t in new.items() if t.is_lasting})
        traces |= new
        progress("Following functions", len(traces), len(versions))
    return [traces[key] for key in versions]


def _key(version: BlobOfFile, changes: FileChanges, settings: bytes) -> str:
    file, blob = version
    path = for_git(file.path)
    inputs = msgspec.msgpack.encode((settings, path, blob, file.functions, changes.stamp([path])))
    return f"trace:{hashlib.sha256(inputs).hexdigest()[:40]}"
