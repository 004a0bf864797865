"""The changed lines of many pairs of blobs, from one call to git."""

import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from defectscan.git.objects import algorithm_of, is_absent, make_object
from defectscan.git.repository import Repository

_DIFF = (
    *("diff-tree", "-p", "--unified=0", "--text"),
    *("--histogram", "--indent-heuristic", "--ignore-cr-at-eol"),
)
_SHA256 = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
_NEXT_FILE = b"\ndiff --git a/"
_DIGITS = 8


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
        if not path.exists():
            path.write_bytes(zlib.compress(stored, 1))
        return name

    def read(self, pairs: Sequence[tuple[str, str]], limit: int) -> list[bytes | None]:
        """Each pair's hunks, from the line end before the first.

        A pair has None if one of its blobs is missing, or has more than `limit` bytes.
        """
        blobs = {blob: None for pair in pairs for blob in pair if not is_absent(blob)}
        listed = self._git("cat-file", "--batch-check", "--buffer", stdin="\n".join([*blobs, ""]))
        for line in listed.decode().splitlines():
            blob, *kind, size = line.split()
            if kind == ["blob"] and int(size) <= limit:
                del blobs[blob]
        known = {n: p for n, p in enumerate(pairs) if p[0] not in blobs and p[1] not in blobs}
        patches: list[bytes | None] = [b"" if n in known else None for n in range(len(pairs))]
        old, new = (self._tree({n: pair[side] for n, pair in known.items()}) for side in (0, 1))
        for text in (b"\n" + self._git(*_DIFF, old, new)).split(_NEXT_FILE)[1:]:
            if (start := text.find(b"\n@@ ")) >= 0:
                patches[int(text[:_DIGITS])] = text[start:]
        return patches

    def _tree(self, blobs: dict[int, str]) -> str:
        entries = (
            b"100644 %0*d\0%b" % (_DIGITS, number, bytes.fromhex(blob))
            for number, blob in blobs.items()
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
        (folder / "config").write_text(_SHA256 if algorithm == "sha256" else "")
        objects = os.fsencode(repository.git_path("objects"))
        (folder / "objects" / "info" / "alternates").write_bytes(objects + b"\n")
        yield Patches(folder, algorithm)
