"""What the last survey learned from each file's content, so that the next need not read it."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import UNSET, Struct, UnsetType

from defectscan.cache import Cache
from defectscan.discovery.selection import ContentSigns
from defectscan.discovery.trees import LINKED, StoredTree
from defectscan.git.objects import make_object
from defectscan.git.repository import for_git, from_git
from defectscan.metrics.languages import Language
from defectscan.metrics.version import measurement_key
from defectscan.pipeline.project import Project
from defectscan.records import Measurement

# The files whose `#!` line decides have a short list of their own, since history needs it alone.
SOURCES, SCRIPTS = "sources", "scripts"
# Raise it with any change to what a file's content says of it: its `#!` line, or `content_signs`.
_VERSION = 3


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

    def __init__(self, project: Project, kind: str = SOURCES) -> None:
        self._project, self._kind = project, kind
        self._is_stored = isinstance(project.tree, StoredTree)
        self._files = self._load(self._is_stored)
        # A partial clone may lack a commit's blob though a file on disk has the same content.
        is_partial = project.repository and project.repository.partial_clone_id()
        self._borrows_from_disk = self._is_stored and not is_partial
        self._is_changed = False

    def of(self, path: str, stamp: str | None) -> KnownFile:
        """What is known of the version that has this stamp. A link's stamp proves nothing."""
        key = for_git(path)
        known = self._files.get(key)
        if known and known.stamp == stamp and stamp not in (None, LINKED):
            return known
        on_disk = self._load(is_stored=False).get(key) if self._borrows_from_disk else None
        if on_disk and on_disk.blob == stamp:
            known = msgspec.structs.replace(on_disk, stamp=stamp)
        else:
            known = KnownFile(stamp)
        self._files[key], self._is_changed = known, True
        return known

    def note_content(self, known: KnownFile, data: bytes) -> None:
        self._is_changed = True
        if not self._is_stored and (repository := self._project.repository):
            algorithm = repository.settings.get("extensions.objectformat", "sha1")
            known.blob, _ = make_object(b"blob", data, algorithm)

    def note_measurement(self, known: KnownFile, measurement: Measurement) -> None:
        self._is_changed |= known.measurement is None
        known.measurement = measurement

    def save(self) -> None:
        if self._is_changed:
            for path in self._project.tree.lacking(map(from_git, self._files)):
                del self._files[for_git(path)]
            packed = msgspec.msgpack.encode(self._files)
            self._project.cache.put({_key(self._kind, self._project.root, self._is_stored): packed})

    def _load(self, is_stored: bool) -> _Files:
        cache, key = self._project.cache, _key(self._kind, self._project.root, is_stored)
        if key not in cache.held:
            packed = cache.get(key)
            cache.held[key] = msgspec.msgpack.decode(packed, type=_Files) if packed else {}
        files: _Files = cache.held[key]
        return files


def forget_files(cache: Cache, root: Path, paths: Iterable[str]) -> None:
    """Have the next survey in this process read these files from disk again."""
    for path in paths:
        for kind in (SOURCES, SCRIPTS):
            cache.held.get(_key(kind, root, is_stored=False), {}).pop(for_git(path), None)


def _key(kind: str, root: Path, is_stored: bool) -> str:
    # The list holds measurements, so it goes out of date whenever they do.
    counting = measurement_key(b"", "")
    return f"{kind}:{_VERSION}:{counting}:{is_stored:d}:{str(root)!a}"
