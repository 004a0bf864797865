"""Listing files, and reading their contents from git's objects."""

import hashlib
import re
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from defectscan.errors import UnmeasurableError
from defectscan.git.repository import Repository, from_git, refuse_if_killed

NOT_IN_CLONE = "its content is not in this clone"
LINK_MODE = "120000"
SUBMODULE_MODE = "160000"

# A submodule's type is `commit`.
_TREE_RECORD = re.compile(r"(?<![^\0])(\d+) blob (\w+)\t([^\0]+)")
_SKIPPED_RECORD = re.compile(r"(?s)S (\d+) (\w+) 0\t(.+)")


class Entry(Struct, frozen=True, gc=False):
    mode: str
    blob: str


def is_absent(blob: str) -> bool:
    """git gives zeros as the blob of a file that one side of a diff lacks."""
    return not blob.strip("0")


def blob_id(data: bytes, like: str) -> str:
    """The id that git would give this content, in a repository that has the id `like`."""
    return make_object(b"blob", data, algorithm_of(like))[0]


def algorithm_of(like: str) -> str:
    return "sha1" if len(like) == 40 else "sha256"


def make_object(kind: bytes, data: bytes, algorithm: str) -> tuple[str, bytes]:
    """An object's id, and its bytes as git stores them."""
    stored = b"%b %d\0%b" % (kind, len(data), data)
    return hashlib.new(algorithm, stored, usedforsecurity=False).hexdigest(), stored


def list_outside_checkout(repository: Repository) -> dict[str, Entry]:
    """The files of the index that a sparse checkout leaves out of the work tree."""
    if not repository.is_sparse():
        return {}
    listed = from_git(repository.run("ls-files", "-z", "-t", "--stage")).split("\0")
    records = filter(None, map(_SKIPPED_RECORD.fullmatch, listed))
    return {r[3]: Entry(r[1], r[2]) for r in records if r[1] != SUBMODULE_MODE}


def list_revision(
    repository: Repository, revision: str, paths: Sequence[str] = ()
) -> dict[str, Entry]:
    """The files of a commit, or those under `paths`, without its submodules."""
    return parse_tree(repository.run("ls-tree", "-r", "-z", "--full-tree", revision, "--", *paths))


def parse_tree(output: bytes) -> dict[str, Entry]:
    return {path: Entry(mode, blob) for mode, blob, path in _TREE_RECORD.findall(from_git(output))}


class BlobReader:
    """One `git cat-file --batch`, started at the first read and kept until `close`."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._process: subprocess.Popen[bytes] | None = None
        # History is read in a second thread while files are measured, and both read blobs.
        self._turn = threading.Lock()

    def read(self, blob: str, limit: int) -> bytes:
        with self._turn:
            return self._read(blob, limit)

    def _read(self, blob: str, limit: int) -> bytes:
        if self._process is None:
            self._process = self.repository.start("cat-file", "--batch", quiet=True)
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        # Windows reports a closed pipe as an invalid argument, and not as a broken pipe.
        with suppress(OSError):
            requests.write(f"{blob}\n".encode())
            requests.flush()
        header = answers.readline().split()
        # A partial clone's git dies at a blob that it may not fetch, where others say "missing".
        if not header:
            refuse_if_killed(self._process)
        if len(header) != 3:
            self.close()
            raise UnmeasurableError(NOT_IN_CLONE)
        size = int(header[2])
        if size > limit:
            self.close()
            raise too_large(limit)
        data = answers.read(size)
        if not answers.read(1):
            self.close()
            raise UnmeasurableError("git stopped while reading it")
        return data

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def too_large(limit: int) -> UnmeasurableError:
    return UnmeasurableError(f"larger than {limit >> 20} MiB")
