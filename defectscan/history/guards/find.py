"""The two questions: which tests guard these fixes, and which of them does a change drop?"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial

import msgspec

from defectscan.git.log import Commit, read_changes, read_commits
from defectscan.git.objects import BlobReader
from defectscan.history.guards.locating import Locator
from defectscan.history.guards.records import NO_TEST, NOT_IN_CLONE, Dropped, Guards, NamedTest
from defectscan.history.guards.versions import VERSION, Versions
from defectscan.history.guards.written import Written, written_tests
from defectscan.history.records import Edit
from defectscan.pipeline.project import Project, require_repository

_PURPOSE = "Finding the tests of a fix"
_UNREAD = Written([], [], [], is_whole=False)


def find_guards(project: Project, edits: Sequence[Edit], fixes: Iterable[str]) -> dict[str, Guards]:
    """For each id of a fix, its tests as `project.tree` has them.

    `edits` tell which commits belong to one pull request. A fix that they lack stands alone.
    """
    parts = _parts(project, edits, fixes)
    if not parts:
        return {}
    with _open_versions(project) as versions:
        written = _read_written(project, versions, [c for own in parts.values() for c in own])
        paths = {test.path for each in written.values() for test in each.added + each.changed}
        locator = Locator(project.tree, versions, sorted(paths))
        return {
            fix: _guards([written.get(commit.id, _UNREAD) for commit in own], locator, versions)
            for fix, own in parts.items()
        }


def dropped_tests(
    before: Project, after: Project, tests: Iterable[NamedTest]
) -> dict[NamedTest, Dropped]:
    """Those of the tests of `before` that the change to `after` deletes, or starts to skip."""
    tests = list(tests)
    if not tests:
        return {}
    dropped: dict[NamedTest, Dropped] = {}
    with _open_versions(before) as versions:
        paths = sorted({test.path for test in tests})
        old, new = (Locator(side.tree, versions, paths) for side in (before, after))
        for test in tests:
            for was in (each for each in old.tests_of(test.path) if each.line == test.line):
                now = new.find(test.path, was, partial(old.outline, test.path))
                # A twin that another file had before is not the test in a new place.
                twins = old.tests_of(now.path) if now and now.path != test.path else []
                if now is None or any(each.key == now.definition.key for each in twins):
                    dropped[test] = "deleted"
                elif now.definition.is_skipped and not was.is_skipped:
                    dropped[test] = "skipped"
    return dropped


@contextmanager
def _open_versions(project: Project) -> Iterator[Versions]:
    with closing(BlobReader(require_repository(project, _PURPOSE))) as blobs:
        yield Versions(blobs, project.cache)


def _parts(
    project: Project, edits: Sequence[Edit], fixes: Iterable[str]
) -> dict[str, list[Commit]]:
    by_lead = defaultdict(list)
    for edit in edits:
        by_lead[edit.lead.id].append(edit.commit)
    leads = {edit.commit.id: edit.lead.id for edit in edits}
    return {
        fix: by_lead.get(leads.get(fix, fix))
        or read_commits(require_repository(project, _PURPOSE), fix, "--no-walk")
        for fix in fixes
    }


def _read_written(
    project: Project, versions: Versions, commits: Sequence[Commit]
) -> Mapping[str, Written]:
    """By commit. One that a partial or a shallow clone cannot show is absent."""
    keys = {commit.id: f"tests written {VERSION} {commit.id}" for commit in commits}
    known = project.cache.get_all(list(keys.values()))
    decoder = msgspec.msgpack.Decoder(Written)
    written = {commit: decoder.decode(known[key]) for commit, key in keys.items() if key in known}
    # A shallow clone's first commit seems to add every test.
    unread = {
        commit.id: commit for commit in commits if commit.id not in written and commit.parents
    }
    fresh = {}
    repository = require_repository(project, _PURPOSE)
    for commit, changes, _ in read_changes(repository, list(unread.values())):
        written[commit] = written_tests(changes, versions)
        if written[commit].is_whole:
            fresh[keys[commit]] = msgspec.msgpack.encode(written[commit])
    project.cache.put(fresh)
    return written


def _guards(parts: Sequence[Written], locator: Locator, versions: Versions) -> Guards:
    stored = [test for each in parts for test in each.added]
    stored += [test for each in parts for test in each.changed]
    places = (
        locator.find(path, definition, partial(versions.outline, path, blob))
        for path, blob, definition in stored
    )
    if tests := tuple(dict.fromkeys(found.named for found in places if found)):
        return Guards(tests)
    if not all(each.is_whole for each in parts):
        return Guards((), NOT_IN_CLONE)
    if stored:
        return Guards((), f"Its test{'s' * (len(stored) > 1)} can no longer be found.")
    if any(each.paths for each in parts):
        return Guards((), "It changed the tests' files, but no test that has a name.")
    return Guards((), NO_TEST)
