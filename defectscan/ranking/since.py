"""`--since`: the functions whose code changed after a commit."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from typing import NamedTuple

import msgspec

from defectscan.change.disk import Disk, Start
from defectscan.change.matching import Matcher
from defectscan.change.tokens import code_of, tokens_of
from defectscan.discovery.conventions import kind_by_name
from defectscan.errors import UnmeasurableError, UserError
from defectscan.git.changes import merge_bases, read_diff
from defectscan.git.objects import BlobReader
from defectscan.metrics.languages import Language, language_of, language_of_file
from defectscan.metrics.version import TOKENS_VERSION, measurement_key
from defectscan.pipeline.pool import run_jobs
from defectscan.pipeline.project import Project, require_repository
from defectscan.records import Function, SourceFile
from defectscan.wording import MOST_NAMED, listed

# Fewer files than this are lexed sooner than a pool starts.
_POOL_FILES = 20


class ChangedFunctions(NamedTuple):
    functions: set[tuple[str, Function]]
    notes: list[str]


class _Code(NamedTuple):
    """One function of one version of a file."""

    path: str
    # Its name, and its first and last line.
    place: tuple[str, int, int]
    # Of its own tokens.
    checksum: int


def find_start(project: Project, reference: str) -> str:
    repository = require_repository(project, "--since")
    if commit := repository.find_commit(reference):
        return commit
    raise UserError(
        f"--since '{reference}' names no commit in {project.root}. "
        "Give a tag, a branch or a commit. If this clone lacks it, fetch it first."
    )


def changed_since(
    project: Project, start: str, own: Sequence[SourceFile], shown: Sequence[SourceFile]
) -> ChangedFunctions:
    """Those of the shown files. Uncommitted edits count. Moves, comments and layout do not."""
    # Code may have moved here from any of the project's own files.
    files = {file.path: file for file in (*own, *shown)}
    wanted = {file.path for file in shown}
    changed, unknown = _differing(project, start, files)
    # What only the other branch did, such as a hotfix to a release, is no change on this one.
    repository = require_repository(project, "--since")
    scanned = repository.find_commit(project.revision or "HEAD")
    forks = set(merge_bases(repository, [start, scanned])) - {start} if scanned else set()
    for fork in forks:
        changed &= _differing(project, fork, files)[0]
    notes = []
    if scanned in forks:
        notes.append("--since names a later commit than the one scanned. Give an earlier one.")
    if unknown & wanted:
        notes.append(
            f"The old version of {listed(sorted(unknown & wanted), MOST_NAMED)} is missing or "
            "cannot be measured, so all its functions count as changed."
        )
    return ChangedFunctions({each for each in changed if each[0] in wanted}, notes)


def _differing(
    project: Project, base: str, files: dict[str, SourceFile]
) -> tuple[set[tuple[str, Function]], set[str]]:
    """The functions whose tokens the base lacks, and the files whose old version is unreadable."""
    repository = require_repository(project, "--since")

    def is_source(path: str) -> bool:
        return path in files or bool(language_of(path) and not kind_by_name(path))

    with closing(BlobReader(repository)) as blobs:
        disk = Disk(project.tree, blobs)
        if project.revision:
            diff = list(read_diff(repository, base, project.revision))
        else:
            diff = disk.diff(Start(base), is_source, files.keys())
        changes = [change for change in diff if change.old_blob != change.new_blob]
        olds = {c.old_path: c.old_blob for c in changes if c.status != "A" and is_source(c.path)}
        news = {c.path: c.new_blob for c in changes if c.path in files}
        before, after = (_read_codes(project, side, disk) for side in (olds, news))
    matcher = Matcher(*([c for file in side.values() for c in file] for side in (before, after)))
    # Of an original and its copy, the one that stayed in its place is the unchanged one.
    matcher.match_equal(lambda code: (code.path, code.place[0], code.checksum))
    matcher.match_equal(lambda code: code.checksum)
    same = {(code.path, code.place) for code in matcher.earlier}
    same -= {(code.path, code.place) for code in matcher.news}
    changed = {(p, f) for p in news for f in files[p].functions if (p, f[:3]) not in same}
    return changed, {c.path for c in changes if c.old_path in olds.keys() - before.keys()}


def _read_codes(project: Project, blobs: dict[str, str], disk: Disk) -> dict[str, list[_Code]]:
    """By path, for each version that can be read. The cache spares lexing one a second time."""
    keys, jobs = {}, {}
    for path, blob in blobs.items():
        with suppress(UnmeasurableError):
            data = disk.read(blob)
            if language := language_of_file(path, partial(disk.read, blob)):
                keys[path] = f"code:{TOKENS_VERSION}:{measurement_key(data, language.dialect)}"
                jobs[keys[path]] = keys[path], data, language
    packed = project.cache.get_all(list(jobs))
    unknown = [job for key, job in jobs.items() if key not in packed]
    workers = project.options.jobs if len(unknown) >= _POOL_FILES else 1
    new = {job[0]: found for job, found in run_jobs(_checksums, unknown, workers) if found}
    project.cache.put(new)
    packed |= new
    return {
        path: [
            _Code(path, tuple(place), crc) for *place, crc in msgspec.msgpack.decode(packed[key])
        ]
        for path, key in keys.items()
        if key in packed
    }


def _checksums(job: tuple[str, bytes, Language]) -> bytes:
    """Each function's place and checksum, packed. Nothing if the file cannot be measured."""
    # Imported here, since a scan that finds everything in the cache needs no parser.
    from defectscan.metrics.measure import measure_in_detail

    try:
        detail = measure_in_detail(*job[1:])
    except UnmeasurableError:
        return b""
    own = defaultdict(list)
    for token in tokens_of(detail):
        own[token.function].append(token)
    rows = [
        (*function[:3], zlib.crc32(code_of(own[index]).encode(errors="replace")))
        for index, function in enumerate(detail.measurement.functions)
    ]
    return msgspec.msgpack.encode(rows)
