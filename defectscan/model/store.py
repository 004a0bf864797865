"""Where models are kept: one of each method in the package, and at most one in a project."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from contextlib import suppress
from importlib import resources
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import msgspec

from defectscan.errors import UserError
from defectscan.metrics.version import EXTRACTOR_VERSION
from defectscan.model.manifest import (
    DEFAULT_METHOD,
    FORMAT_VERSION,
    METHODS,
    Manifest,
    Method,
    ModelSummary,
    damaged,
    read_manifest,
    summarise,
    write_manifest,
)
from defectscan.storage import MODEL_FILE, write_atomically

# The arrays need numpy, which is imported only to load or save them. The gate seldom does.
if TYPE_CHECKING:
    from defectscan.model.scoring import Model, Origin

Read = Callable[[str], bytes | None]

_DIGITS_IN_NAME = 12
_CURRENT_COUNTS = (None, EXTRACTOR_VERSION)
# No error: the gate reads its model from the base, and would refuse the change that renews it.
_OUTDATED = (
    "The project's model was trained by an older defectscan, which counted differently. "
    "Run 'defectscan train' to renew it."
)


def known_method(name: str) -> Method:
    for method in METHODS:
        if name == method:
            return method
    raise UserError(f"{name!r} is not a model. Use {' or '.join(METHODS)}.")


def bundled_model(method: str = DEFAULT_METHOD) -> Model:
    name = f"{known_method(method)}.json"
    return _load(_read_bundled, name, _read_bundled(name), "bundled")


def bundled_summary() -> ModelSummary:
    """That of the default model, without loading it."""
    name = f"{DEFAULT_METHOD}.json"
    return summarise(read_manifest(_read_bundled(name), name), "bundled")


def _read_bundled(name: str) -> bytes:
    return (resources.files("defectscan.bundled") / name).read_bytes()


def project_model(read: Read) -> Model | None:
    """`read` gives the bytes of a path in the project, or None if there is no such file."""
    manifest = read(MODEL_FILE)
    return None if manifest is None else _load(read, MODEL_FILE, manifest, "project")


def choose_model(read: Read, method: str | None = None) -> Model:
    """The project's model, unless it has none or another method is asked for."""
    own = project_model(read)
    if own is not None and method in (None, own.manifest.method):
        return own
    return bundled_model(method or DEFAULT_METHOD)


def save_model(model: Model, path: Path, replaced: bytes | None = None) -> None:
    """Write the manifest at `path`, and the arrays beside it. `replaced` is the old manifest.

    The arrays keep their file's name from one training to the next, so `git commit -a` takes both
    files. They are first written under a name of their own, where loading also looks. So whenever
    the save stops, one whole model is in place.
    """
    from defectscan.model.arrays import pack

    data = pack(model.formula, model.reference)
    sha256 = hashlib.sha256(data).hexdigest()
    drafts = set(path.parent.glob(_checksum_name(path.name, "?" * _DIGITS_IN_NAME)))
    arrays = path.with_name(_name_to_keep(path, replaced, drafts))
    draft = path.with_name(_checksum_name(path.name, sha256))
    manifest = msgspec.structs.replace(
        model.manifest, format=FORMAT_VERSION, arrays=arrays.name, sha256=sha256
    )
    write_atomically(draft, data)
    try:
        write_atomically(path, write_manifest(manifest))
    except UserError:
        _remove({draft} - drafts)
        raise
    write_atomically(arrays, data)
    _remove((drafts | {draft}) - {arrays})


def _name_to_keep(path: Path, replaced: bytes | None, drafts: set[Path]) -> str:
    """The name that the arrays have had so far, which git is likely to track."""
    with suppress(UserError):
        if replaced is not None:
            return _places(path.name, read_manifest(replaced, path.name))[0]
    plain = path.with_suffix(".npz")
    return (min(drafts) if drafts and not plain.exists() else plain).name


def _remove(paths: set[Path]) -> None:
    for path in paths:
        # A file that no manifest names does no harm, and the next save tries again.
        with suppress(OSError):
            path.unlink()


def _checksum_name(manifest_name: str, sha256: str) -> str:
    return f"{manifest_name.removesuffix('.json')}-{sha256[:_DIGITS_IN_NAME]}.npz"


def _places(name: str, manifest: Manifest) -> list[str]:
    """Where the arrays of the manifest at `name` belong, and where a stopped save leaves them."""
    named = [str(PurePosixPath(name).with_name(manifest.arrays))] if manifest.arrays else []
    return [*named, _checksum_name(name, manifest.sha256)]


def _load(read: Read, name: str, text: bytes, origin: Origin) -> Model:
    from defectscan.model.arrays import unpack
    from defectscan.model.scoring import Model

    manifest = read_manifest(text, name)
    places, found = _places(name, manifest), []
    for place in places:
        if (data := read(place)) is None:
            continue
        if hashlib.sha256(data).hexdigest() == manifest.sha256:
            is_old = origin == "project" and manifest.extractor_version not in _CURRENT_COUNTS
            return Model(manifest, origin, *unpack(data, place), (_OUTDATED,) if is_old else ())
        found.append(place)
    if found:
        raise damaged(found[0], f"its checksum is not the one in {name}")
    raise UserError(
        f"{name} needs {places[0]}, which is missing. Commit the two together, "
        "or run 'defectscan train' to replace them."
    )
