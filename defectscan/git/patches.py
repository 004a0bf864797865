"""The changed lines of many pairs of blobs, from one call to git."""

import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from defectscan.git.log import Change
from defectscan.git.objects import algorithm_of, is_absent, make_object
from defectscan.git.repository import Repository

_DIFF = ("diff-tree", "-p", "--unified=0", "--text", "--indent-heuristic", "--ignore-cr-at-eol")
# Hardly a file that people write is larger, and one that a program writes may change every day.
_MOST_BYTES = 2 << 20
# The histogram diff keeps moved code together best, but its time grows with the square of a
# table's length. The patience diff is nearly as good, and stays quick.
_MOST_BYTES_FOR_HISTOGRAM = 100_000
# A file's versions are read in a row, so a twelfth of git's usual room for them is enough. Ids get
# a fixed length, since git takes time to find their shortest form.
_CONFIG = "[core]\ndeltaBaseCacheLimit = 8m\nabbrev = 40\n"
_SHA256 = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
_NEXT_FILE = b"\ndiff --git a/"
_DIGITS = 8


class Patch(NamedTuple):
    # git's output, from the line end before the first hunk. None if a version is too large.
    hunks: bytes | None
    # The sizes of the two versions, in bytes.
    old_size: int
    new_size: int


class Patches:
    """An empty repository that borrows the objects of the real one.

    It has none of that one's attributes, diff drivers or remotes, so these change nothing, and a
    partial clone's missing blob is only missing. git has no call that compares many pairs of
    blobs, so each pair is given a number as its name in two trees that are stored here.
    """

    def __init__(self, folder: Path, algorithm: str) -> None:
        self._folder = folder
        self._algorithm = algorithm

    def add(self, data: bytes, kind: bytes = b"blob") -> str:
        """Store content that no commit holds, and give its id."""
        name, stored = make_object(kind, data, self._algorithm)
        path = self._folder / "objects" / name[:2] / name[2:]
        path.parent.mkdir(exist_ok=True)
        # Several workers may store the same object, and git must never see half of one.
        unfinished = self._folder / f"object-{os.getpid()}"
        unfinished.write_bytes(zlib.compress(stored, 1))
        with suppress(PermissionError):
            unfinished.replace(path)
        return name

    def read(self, changes: Sequence[Change]) -> dict[Change, Patch]:
        """Each change's patch. A change is left out if the clone lacks one of its blobs."""
        blobs = dict.fromkeys(blob for each in changes for blob in (each.old_blob, each.new_blob))
        listed = self._git("cat-file", "--batch-check", "--buffer", stdin="\n".join([*blobs, ""]))
        sizes = {blob: 0 for blob in blobs if is_absent(blob)}
        for blob, *kind, length in map(str.split, listed.decode().splitlines()):
            if kind == ["blob"]:
                sizes[blob] = int(length)
        # git stores a file's versions as deltas of one another, and reads them fastest in a row.
        known = [each for each in changes if each.old_blob in sizes and each.new_blob in sizes]
        known.sort(key=lambda change: change.path)
        by_algorithm: dict[str, list[Change]] = {"--histogram": [], "--patience": []}
        for each in known:
            if (size := max(sizes[each.old_blob], sizes[each.new_blob])) <= _MOST_BYTES:
                is_long = size > _MOST_BYTES_FOR_HISTOGRAM
                by_algorithm["--patience" if is_long else "--histogram"].append(each)
        hunks: dict[Change, bytes] = {}
        for algorithm, own in by_algorithm.items():
            hunks |= self._hunks(own, algorithm) if own else {}
        return {c: Patch(hunks.get(c), sizes[c.old_blob], sizes[c.new_blob]) for c in known}

    def _hunks(self, changes: Sequence[Change], algorithm: str) -> dict[Change, bytes]:
        old = self._tree([change.old_blob for change in changes])
        new = self._tree([change.new_blob for change in changes])
        hunks = dict.fromkeys(changes, b"")
        for text in (b"\n" + self._git(*_DIFF, algorithm, old, new)).split(_NEXT_FILE)[1:]:
            if (start := text.find(b"\n@@ ")) >= 0:
                hunks[changes[int(text[:_DIGITS])]] = text[start:]
        return hunks

    def _tree(self, blobs: Sequence[str]) -> str:
        entries = (
            b"100644 %0*d\0%b" % (_DIGITS, number, bytes.fromhex(blob))
            for number, blob in enumerate(blobs)
            if not is_absent(blob)
        )
        return self.add(b"".join(entries), b"tree")

    def _git(self, *arguments: str, stdin: str = "") -> bytes:
        return Repository(self._folder).run("--git-dir=.", *arguments, stdin=stdin.encode())


@contextmanager
def open_patches(repository: Repository, like: str) -> Iterator[Patches]:
    """`like` is any id of the repository, and tells which hash function it uses."""
    with TemporaryDirectory(prefix="defectscan-") as name:
        folder, algorithm = Path(name), algorithm_of(like)
        (folder / "refs").mkdir()
        (folder / "objects" / "info").mkdir(parents=True)
        (folder / "HEAD").write_bytes(b"ref: refs/heads/none\n")
        (folder / "config").write_text(_CONFIG + (_SHA256 if algorithm == "sha256" else ""))
        objects = os.fsencode(repository.git_path("objects"))
        (folder / "objects" / "info" / "alternates").write_bytes(objects + b"\n")
        yield Patches(folder, algorithm)
