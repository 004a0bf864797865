"""Finding other people's work that came without its commit, as by a squash merge or `stash apply`.

git keeps no lasting record of these, nor of `cherry-pick --no-commit`. So a change to a file counts
as borrowed if a stash or an unmerged commit makes it, and most of it is in the agent's work.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from defectscan.agents.own_work import TurnStart, own_commits, stashed_changes
from defectscan.errors import UnmeasurableError
from defectscan.git.log import Change, parse_diffs
from defectscan.git.objects import BlobReader, is_absent, list_revision
from defectscan.git.reflog import moves_since
from defectscan.git.repository import GitError, Repository, for_git
from defectscan.metrics.limits import MAX_BYTES

# Of the unmerged commits that touch the agent's files, this many of the newest are looked at.
_MOST_COMMITS = 200

# None stands for a file that is absent.
_Content = bytes | None


def borrowed_files(
    repository: Repository,
    start: TurnStart,
    brought: Sequence[str],
    changed: Mapping[str, _Content],
) -> dict[str, _Content]:
    """Those of `changed` that hold such work, as the start would have them with it."""
    patches = _patches(_others_changes(repository, start, brought, changed), changed)
    entries = list_revision(repository, start.commit) if start.commit and patches else {}
    found: dict[str, _Content] = {}
    with closing(BlobReader(repository)) as blobs:

        def read(blob: str) -> _Content:
            return None if is_absent(blob) else blobs.read(blob, MAX_BYTES)

        for path, own in patches.items():
            for blob_pair in own:
                # A partial clone lacks the contents of most other branches.
                with suppress(UnmeasurableError, GitError):
                    if path in found or path in start.files:
                        before = found.get(path, start.files.get(path))
                    else:
                        before = read(entries[path].blob) if path in entries else None
                    old, new = map(read, blob_pair)
                    if (old is None, new is None) != (before is None, changed[path] is None):
                        continue
                    work = _lines_changed(before, changed[path])
                    if _is_mostly_in(_lines_changed(old, new), work):
                        merged = _merged(repository, before, old, new) if old and new else new
                        if _is_mostly_in(_lines_changed(before, merged), work):
                            found[path] = merged
    return found


def _patches(changes: Iterable[Change], paths: Collection[str]) -> dict[str, list[tuple[str, str]]]:
    """By path, pairs of an old blob and a new one: all that a branch did, and then each commit."""
    wholes: dict[str, dict[str, str]] = defaultdict(dict)
    steps: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for change in changes:
        if change.path in paths:
            first = wholes[change.path]
            first[change.new_blob] = first.pop(change.old_blob, change.old_blob)
            steps[change.path].append((change.old_blob, change.new_blob))
    return {
        path: list(dict.fromkeys([*((old, new) for new, old in wholes[path].items()), *own]))
        for path, own in steps.items()
    }


def _others_changes(
    repository: Repository, start: TurnStart, brought: Sequence[str], paths: Collection[str]
) -> Iterator[Change]:
    """Those of the unmerged commits, the oldest first, and of the person's stashes."""
    tips = [*start.branches, "FETCH_HEAD", *(f"^{c}" for c in (start.commit, *brought) if c)]
    asked = "\n".join([*tips, "--", *(path for path in paths if "\n" not in path), ""])
    options = ("--ignore-missing", "--topo-order", "--no-merges", f"--max-count={_MOST_COMMITS}")
    listed = repository.run(
        "rev-list",
        *options,
        "--reverse",
        "--branches",
        "--remotes",
        "--stdin",
        stdin=for_git(asked),
    )
    # A commit that the agent has amended looks like its own, but was there at the start.
    own = own_commits(moves_since(repository, start.moves)).keys() - start.branches
    others = "".join(f"{commit}\n" for commit in listed.decode().split() if commit not in own)
    diffs = repository.run("diff-tree", "--stdin", "-r", "-z", "--raw", stdin=others.encode())
    yield from (change for _, changes in parse_diffs(diffs) for change in changes)
    for stash in start.stashes:
        yield from stashed_changes(repository, stash)


def _lines_changed(old: _Content, new: _Content) -> Counter[tuple[str, bytes]]:
    before, after = (Counter((side or b"").splitlines()) for side in (old, new))
    sides = {"-": before - after, "+": after - before}
    return Counter({(sign, line): n for sign, side in sides.items() for line, n in side.items()})


def _is_mostly_in(patch: Counter[tuple[str, bytes]], work: Counter[tuple[str, bytes]]) -> bool:
    return 2 * (patch & work).total() > patch.total()


def _merged(repository: Repository, *versions: _Content) -> bytes:
    """The first version, with the change from the second to the third, which wins a conflict."""
    with TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("ours", "base", "theirs")]
        for file, content in zip(files, versions, strict=True):
            file.write_bytes((content or b"").replace(b"\r\n", b"\n"))
        return repository.run("merge-file", "--stdout", "--theirs", *map(str, files))
