"""The configuration and the model by which a change is judged.

A change that breaks them fails. A base in which they are broken must not stop the change that
mends them, so that one is judged by the last configuration that can be read, and by the bundled
model.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from defectscan.config import CONFIG_FILE, PYPROJECT_FILE, Config, load_config
from defectscan.discovery.conventions import sure_kind
from defectscan.discovery.trees import Tree
from defectscan.errors import UserError
from defectscan.model.manifest import ModelSummary
from defectscan.model.store import bundled_model, bundled_summary, project_model
from defectscan.storage import MODEL_FILE

if TYPE_CHECKING:
    from defectscan.model.scoring import Model

Read = Callable[[str], bytes | None]

_MODEL_FILES = MODEL_FILE.removesuffix(".json")
_LFS_POINTER = re.compile(rb"(?s)version https://git-lfs\S+\s.*?oid sha256:(\w+)")


class Breakage(NamedTuple):
    """How a change breaks the project's configuration or its model."""

    path: str
    cause: str


@dataclass(frozen=True)
class Settings:
    config: Config
    # None where the bundled model holds. That one is loaded only if a function must be scored.
    own_model: Model | None
    broken: tuple[Breakage, ...] = ()
    notes: tuple[str, ...] = ()

    @cached_property
    def model(self) -> Model:
        return self.own_model or bundled_model()

    def model_summary(self) -> ModelSummary:
        return self.own_model.summary() if self.own_model else bundled_summary()


class _InLfsError(UserError):
    """The file is sound, for all we know, and this clone holds only a pointer to it."""


def reader(tree: Tree, disk: Tree, with_untracked: bool = False) -> Read:
    """Reads `tree`, and `disk` for what git does not hold itself."""

    def read(path: str) -> bytes | None:
        # A staged model must bring its arrays along, or nobody else could load the commit.
        is_staged_model = path.startswith(_MODEL_FILES) and tree.has(MODEL_FILE)
        if with_untracked and (tree.is_link(path) if tree.has(path) else not is_staged_model):
            return disk.read_project_file(path)
        data = tree.read_project_file(path)
        if pointer := _LFS_POINTER.match(data or b""):
            data = disk.read_project_file(path) or b""
            if hashlib.sha256(data).hexdigest() != pointer[1].decode():
                raise _InLfsError(f"{path} is stored in Git LFS, and this version is not on disk.")
        return data

    return read


def own_settings(change: Read, parent: Callable[[], Read | None]) -> Settings:
    """For a change that is not committed yet, and so goes by its own files."""
    config = load_config(change)
    try:
        return Settings(config, project_model(change))
    except UserError as error:
        before = parent()
        if _is_damage(error) and not (before and _is_damage(_fault(project_model, before))):
            raise
        return Settings(config, None, notes=(_without_model(error),))


def base_settings(base: Read, parent: Read, change: Read, edited: Sequence[str]) -> Settings:
    """A change cannot loosen its own gate, so it goes by its base's files."""
    notes = []
    try:
        config = load_config(base)
    except UserError as error:
        if _fault(load_config, change):
            raise UserError(
                f"The base's configuration is broken: {error} A change that mends it can pass."
            ) from error
        is_older_sound = not _fault(load_config, parent)
        config = load_config(parent) if is_older_sound else Config()
        instead = "that of the merge base" if is_older_sound else "the default one"
        notes.append(f"The base's configuration is broken, so {instead} was used: {error}")
    try:
        model = project_model(base)
    except UserError as error:
        model = None
        notes.append(_without_model(error))
    edits_config = [path for path in edited if path in (CONFIG_FILE, PYPROJECT_FILE)]
    edits_model = [path for path in edited if path.startswith(_MODEL_FILES)]
    parts: list[tuple[str, Callable[[Read], object], list[str]]] = [
        ("configuration", load_config, edits_config),
        ("model", project_model, edits_model),
    ]
    parts += [
        (f"configuration of {folder}", partial(_load_package, folder), [path])
        for path in edited
        for name in (CONFIG_FILE, PYPROJECT_FILE)
        if path.endswith(f"/{name}") and not sure_kind(path) and (folder := path.removesuffix(name))
    ]
    broken = [
        Breakage(paths[0], " ".join(f"The change breaks the {name}: {fault}".split()))
        for name, load, paths in parts
        if paths and _is_damage(fault := _fault(load, change))
        if not _is_damage(_fault(load, parent))
    ]
    if not broken and edits_config and _loaded(change) not in (config, _loaded(parent)):
        notes.append("The change edits the configuration, which holds once it is in the base.")
    return Settings(config, model, tuple(broken), tuple(notes))


def _load_package(folder: str, read: Read) -> Config:
    return load_config(lambda name: read(folder + name))


def _loaded(read: Read) -> Config | None:
    return None if _fault(load_config, read) else load_config(read)


def _fault(load: Callable[[Read], object], read: Read) -> UserError | None:
    try:
        load(read)
    except UserError as error:
        return error
    return None


def _is_damage(error: UserError | None) -> bool:
    return error is not None and not isinstance(error, _InLfsError)


def _without_model(error: UserError) -> str:
    return f"The project's model cannot be read, so the bundled one was used: {error}"
