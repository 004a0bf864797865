"""Where models are kept: one of each method in the package, and at most one in a project."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from importlib import resources
from pathlib import Path

import msgspec

from defectscan.errors import UserError
from defectscan.metrics.version import EXTRACTOR_VERSION
from defectscan.model.arrays import pack, unpack
from defectscan.model.manifest import (
    DEFAULT_METHOD,
    METHODS,
    Method,
    damaged,
    read_manifest,
    write_manifest,
)
from defectscan.model.scoring import Model, Origin
from defectscan.storage import PROJECT_FOLDER, write_atomically

Read = Callable[[str], bytes | None]

MODEL_FILE = f"{PROJECT_FOLDER}/model.json"
_DIGITS_IN_NAME = 12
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
    def read(name: str) -> bytes:
        return (resources.files("defectscan.bundled") / name).read_bytes()

    name = f"{known_method(method)}.json"
    return _load(read, name, read(name), "bundled")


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


def save_model(model: Model, path: Path) -> None:
    """Write the manifest at `path`, and the arrays beside it.

    The arrays' name follows from their content, so they never overwrite the old ones. Replacing
    the manifest is then the one step that switches models.
    """
    data = pack(model.formula, model.reference)
    manifest = msgspec.structs.replace(model.manifest, sha256=hashlib.sha256(data).hexdigest())
    arrays = path.with_name(_arrays_name(path.name, manifest.sha256))
    earlier = set(path.parent.glob(_arrays_name(path.name, "?" * _DIGITS_IN_NAME)))
    write_atomically(arrays, data)
    try:
        write_atomically(path, write_manifest(manifest))
    except UserError:
        _remove({arrays} - earlier)
        raise
    _remove(earlier - {arrays})


def _remove(paths: set[Path]) -> None:
    for path in paths:
        # A file that no manifest names does no harm, and the next save tries again.
        with suppress(OSError):
            path.unlink()


def _arrays_name(manifest_name: str, sha256: str) -> str:
    return f"{manifest_name.removesuffix('.json')}-{sha256[:_DIGITS_IN_NAME]}.npz"


def _load(read: Read, name: str, text: bytes, origin: Origin) -> Model:
    manifest = read_manifest(text, name)
    arrays = _arrays_name(name, manifest.sha256)
    data = read(arrays)
    if data is None:
        raise UserError(
            f"{name} needs {arrays}, which is missing. Commit the two together, "
            "or run 'defectscan train' to replace them."
        )
    if hashlib.sha256(data).hexdigest() != manifest.sha256:
        raise damaged(arrays, f"its checksum is not the one in {name}")
    is_current = manifest.extractor_version in (None, EXTRACTOR_VERSION)
    return Model(manifest, origin, *unpack(data, arrays), () if is_current else (_OUTDATED,))
