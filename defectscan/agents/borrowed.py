"""Finding other people's work that came without its commit, as by a squash merge or `stash apply`.

git keeps no lasting record of these, nor of `cherry-pick --no-commit`. So a change to a file counts
as borrowed if a stash or an unmerged commit makes it, and most of it is in the agent's work.
Commits are searched only where git may have brought one, so that a port by hand is still judged.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from defectscan.agents.own_work import TurnStart, content_of, own_commits, stashed_changes
from defectscan.discovery.trees import StoredTree
from defectscan.errors import UnmeasurableError
from defectscan.git.log import Change, parse_diffs
from defectscan.git.objects import BlobReader, is_absent, list_revision
from defectscan.git.reflog import moves_since
from defectscan.git.repository import GitError, Repository, for_git
from defectscan.metrics.limits import MAX_BYTES

# Of the unmerged commits that touch the agent's files, this many of the newest are looked at.
_MOST_COMMITS = 200
_UNMERGED = (
    *("--ignore-missing", "--topo-order", "--no-merges", f"--max-count={_MOST_COMMITS}"),
    *("--reverse", "--branches", "--remotes", "--stdin"),
)
# A squash merge leaves the first of these until the next commit, and a cherry-pick the second.
_PREPARED_MESSAGES = ("SQUASH_MSG", "MERGE_MSG")

# None stands for a file that is absent.
_Content = bytes | None
# A file's old blob and its new one.
_Patch = tuple[str, str]
# Which side of a conflict is kept: the start's, or the borrowed work's.
Side = Literal["ours", "theirs"]


def borrowed_files(
    repository: Repository,
    start: TurnStart,
    brought: Sequence[str],
    changed: Mapping[str, _Content],
    side: Side,
) -> dict[str, _Content]:
    """Those of `changed` that hold such work, as the start would have them with it."""
    commits: dict[str, list[_Patch]] = defaultdict(list)
    for change in _others_changes(repository, start, brought, changed):
        if change.path in changed:
            commits[change.path].append((change.old_blob, change.new_blob))
    entries = list_revision(repository, start.commit) if start.commit and commits else {}
    found: dict[str, _Content] = {}
    with closing(BlobReader(repository)) as blobs:
        stored = StoredTree(entries, blobs)
        for path, patches in commits.items():
            with suppress(UnmeasurableError):
                first = start.files[path] if path in start.files else content_of(stored, path)
                now = changed[path]
                # The first way suits a few picked commits, and the second a squashed branch.
                ways = patches, [*_joined(patches), *patches]
                versions = [_with_patches(blobs, first, now, way, side) for way in ways]
                nearest = min(versions, key=lambda each: _lines_changed(each, now).total())
                if nearest != first:
                    found[path] = nearest
    return found


def _joined(patches: Iterable[_Patch]) -> list[_Patch]:
    """Each chain of patches, in which one starts from what the last has left, as one patch."""
    firsts: dict[str, str] = {}
    for old, new in patches:
        firsts[new] = firsts.pop(old, old)
    return [(old, new) for new, old in firsts.items()]


def _with_patches(
    blobs: BlobReader, content: _Content, now: _Content, patches: Iterable[_Patch], side: Side
) -> _Content:
    """A file's content, with those of the patches that lead towards what it holds now."""
    for patch in patches:
        # A partial clone lacks the contents of most other branches.
        with suppress(UnmeasurableError, GitError):
            old, new = (None if is_absent(blob) else blobs.read(blob, MAX_BYTES) for blob in patch)
            work = _lines_changed(content, now)
            fits = (old is None, new is None) == (content is None, now is None)
            if fits and _is_mostly_in(_lines_changed(old, new), work):
                merged = _merged(blobs.repository, side, content, old, new) if old and new else new
                if _is_mostly_in(_lines_changed(content, merged), work):
                    content = merged
    return content


def _others_changes(
    repository: Repository, start: TurnStart, brought: Sequence[str], paths: Collection[str]
) -> Iterator[Change]:
    """The changes of the unmerged commits, the oldest first, and of the person's stashes."""
    written = own_commits(moves_since(repository, start.moves)).keys()
    if not (written or any(repository.git_path(name).exists() for name in _PREPARED_MESSAGES)):
        # Only an earlier turn can have brought anything.
        paths = set(paths).intersection(start.carried)
    if paths:
        tips = [*start.branches, "FETCH_HEAD", *(f"^{c}" for c in (start.commit, *brought) if c)]
        asked = "\n".join([*tips, "--", *(path for path in paths if "\n" not in path), ""])
        listed = repository.run("rev-list", *_UNMERGED, stdin=for_git(asked)).decode().split()
        # A commit that the agent has amended looks like its own, but was there at the start.
        own = written - set(start.branches)
        others = "".join(f"{commit}\n" for commit in listed if commit not in own)
        diffs = repository.run("diff-tree", "--stdin", "-r", "-z", "--raw", stdin=others.encode())
        yield from (c for _, changes in parse_diffs(diffs) for c in changes if c.path in paths)
    for stash in start.stashes:
        yield from stashed_changes(repository, stash)


def _lines_changed(old: _Content, new: _Content) -> Counter[tuple[str, bytes]]:
    before, after = (Counter((side or b"").splitlines()) for side in (old, new))
    sides = {"-": before - after, "+": after - before}
    return Counter({(sign, line): n for sign, side in sides.items() for line, n in side.items()})


def _is_mostly_in(patch: Counter[tuple[str, bytes]], work: Counter[tuple[str, bytes]]) -> bool:
    return 2 * (patch & work).total() > patch.total()


def _merged(repository: Repository, side: Side, *versions: _Content) -> bytes:
    """The first version, with the change from the second to the third."""
    with TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("ours", "base", "theirs")]
        for file, content in zip(files, versions, strict=True):
            file.write_bytes((content or b"").replace(b"\r\n", b"\n"))
        return repository.run("merge-file", "--stdout", f"--{side}", *map(str, files))
