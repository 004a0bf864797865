"""What the last survey learned from each file's content, so that the next need not read it.

A file in git is known again by its blob. A file on disk is known again by its size and times, as
in git's index.
"""

import os
import time
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import UNSET, Struct, UnsetType

from defectscan.cache import Cache
from defectscan.discovery.selection import ContentSigns
from defectscan.discovery.trees import StoredTree, WorkTree
from defectscan.git.objects import make_object
from defectscan.git.repository import for_git
from defectscan.metrics.languages import Language
from defectscan.metrics.version import measurement_key
from defectscan.pipeline.project import Project
from defectscan.records import Measurement

# Raise it with any change to what a file's content says of it: its `#!` line, or `content_signs`.
_VERSION = 3
# A file that is saved twice within one tick of the clock may keep its size and its times. So they
# prove nothing until the tick is over. Some file systems count in steps of two seconds.
_TICK_NS, _COARSE_TICK_NS = 100_000_000, 2_100_000_000


class KnownFile(Struct, gc=False):
    """What is known of one version of a file. Each part is filled in when it is first needed."""

    stamp: str | None
    # Its id in git, by which the same content is known in a commit.
    blob: str | None = None
    # Only for a file whose `#!` line decides.
    language: Language | UnsetType | None = UNSET
    signs: ContentSigns | None = None
    measurement: Measurement | None = None


_Files = dict[bytes, KnownFile]


class KnownFiles:
    """A project has one list for its files on disk, and one for the last commit that was read."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._is_stored = isinstance(project.tree, StoredTree)
        self._files = self._load(self._is_stored)
        self._is_changed = False

    def of(self, path: str) -> KnownFile:
        """What is known of the file as it is now. Call this before reading the file."""
        key, stamp = for_git(path), self._stamp(path)
        known = self._files.get(key)
        if known and stamp and known.stamp == stamp:
            return known
        on_disk = self._load(is_stored=False).get(key) if self._is_stored else None
        if on_disk and on_disk.blob == stamp:
            known = msgspec.structs.replace(on_disk, stamp=stamp)
        else:
            known = KnownFile(stamp)
        self._files[key], self._is_changed = known, True
        return known

    def note_content(self, known: KnownFile, data: bytes) -> None:
        self._is_changed = True
        if not self._is_stored:
            known.blob, _ = make_object(b"blob", data, "sha1")

    def note_measurement(self, known: KnownFile, measurement: Measurement) -> None:
        self._is_changed |= known.measurement is None
        known.measurement = measurement

    def save(self) -> None:
        if self._is_changed:
            for key in self._files.keys() - map(for_git, self._project.tree.paths):
                del self._files[key]
            packed = msgspec.msgpack.encode(self._files)
            self._project.cache.put({_key(self._project.root, self._is_stored): packed})

    def _load(self, is_stored: bool) -> _Files:
        cache, key = self._project.cache, _key(self._project.root, is_stored)
        if key not in cache.held:
            packed = cache.get(key)
            cache.held[key] = msgspec.msgpack.decode(packed, type=_Files) if packed else {}
        files: _Files = cache.held[key]
        return files

    def _stamp(self, path: str) -> str | None:
        """Text that differs for each version of the file, or None if there is no sure one."""
        tree = self._project.tree
        if isinstance(tree, StoredTree):
            return tree.entries[path].blob if tree.has(path) and not tree.is_link(path) else None
        if isinstance(tree, WorkTree) and not tree.is_link(path):
            return _stamp_on_disk(f"{self._project.root}/{path}")
        return None


def forget_files(cache: Cache, root: Path, paths: Iterable[str]) -> None:
    """Have the next survey in this process read these files from disk again."""
    for path in paths:
        cache.held.get(_key(root, is_stored=False), {}).pop(for_git(path), None)


def _key(root: Path, is_stored: bool) -> str:
    # The list holds measurements, so it goes out of date whenever they do.
    counting = measurement_key(b"", "")
    return f"files:{_VERSION}:{counting}:{is_stored:d}:{str(root)!a}"


def _stamp_on_disk(path: str) -> str | None:
    now = time.time_ns()
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    modified, changed = status.st_mtime_ns, status.st_ctime_ns
    if now - max(modified, changed) < (_TICK_NS if modified % 10**9 else _COARSE_TICK_NS):
        return None
    return f"{status.st_size} {modified} {changed} {status.st_ino}"
