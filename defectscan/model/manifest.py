"""What a stored model says about itself: its method, and what it was trained on."""

import re
from typing import Annotated, Literal, get_args

import msgspec
import webencodings

from defectscan.errors import UserError
from defectscan.features import FEATURE_NAMES
from defectscan.metrics.version import EXTRACTOR_VERSION

Method = Literal["tri-ssdpm", "npe-svm"]
METHODS: tuple[Method, ...] = get_args(Method)
DEFAULT_METHOD: Method = "tri-ssdpm"
METHOD_NAMES = {"tri-ssdpm": "Tri_SSDPM", "npe-svm": "NPE-SVM"}
FORMAT_VERSION = 2

_Count = Annotated[int, msgspec.Meta(ge=0, le=2**53)]
_Weight = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
_SHA256 = re.compile(r"[0-9a-f]{64}")


class Rows(msgspec.Struct, frozen=True):
    """The rows of each kind. `nasa` counts those of the tables, bundled or the user's."""

    nasa: _Count
    labelled: _Count = 0
    unlabelled: _Count = 0
    taken_up: _Count = 0


class Table(msgspec.Struct, frozen=True):
    name: str
    rows: _Count
    defective: _Count
    bundled: bool


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT_VERSION
    method: Method
    features: tuple[str, ...] = FEATURE_NAMES
    # None for a model that saw no function of our measuring.
    extractor_version: _Count | None = None
    # HEAD at training. The work tree and the labels may have been ahead of it.
    commit: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{40,64}\Z")] | None = None
    tables: tuple[Table, ...]
    rows: Rows
    seed: _Count
    # What training chose, such as the SVM's C, and the AUCs that it measured.
    settings: dict[str, float] = {}
    scores: dict[str, float] = {}
    # The project's own weights for joining the ranking's signals: stage, then signal.
    joining: dict[str, dict[str, _Weight]] = {}
    # The arrays' file beside this one, and its checksum. Both are empty until the model is stored.
    # Format 1 has no name: its file is named after the checksum.
    arrays: Annotated[str, msgspec.Meta(pattern=r"\A([a-z0-9-]{1,40}\.npz)?\Z")] = ""
    sha256: str = ""


class _Version(msgspec.Struct):
    format: int


def write_manifest(manifest: Manifest) -> bytes:
    return msgspec.json.format(msgspec.json.encode(manifest), indent=2) + b"\n"


class ModelSummary(msgspec.Struct, frozen=True):
    """What a command's JSON says of the model that it used."""

    method: Method
    origin: str
    commit: str | None
    tables: list[str]
    rows: dict[str, int]
    seed: int


def summarise(manifest: Manifest, origin: str) -> ModelSummary:
    tables, rows = [table.name for table in manifest.tables], msgspec.to_builtins(manifest.rows)
    return ModelSummary(manifest.method, origin, manifest.commit, tables, rows, manifest.seed)


def read_manifest(data: bytes, name: str) -> Manifest:
    text, _ = webencodings.decode(data, "utf-8")
    try:
        # A newer format may have other keys, so its version is read first.
        version = msgspec.json.decode(text, type=_Version).format
        if version > FORMAT_VERSION:
            raise _too_new(name, "has format version", version, FORMAT_VERSION)
        manifest = msgspec.json.decode(text, type=Manifest)
    except (msgspec.DecodeError, RecursionError) as error:
        raise damaged(name, str(error).replace("`$.", "`").replace("`", "'")) from error
    if version < 1:
        raise damaged(name, f"there is no format version {version}")
    if manifest.features != FEATURE_NAMES:
        raise damaged(name, "its features are not the 21 that defectscan measures")
    if not _SHA256.fullmatch(manifest.sha256):
        raise damaged(name, "'sha256' is not a checksum")
    if (counts := manifest.extractor_version or 0) > EXTRACTOR_VERSION:
        raise _too_new(name, "was trained on counts of version", counts, EXTRACTOR_VERSION)
    return manifest


def damaged(name: str, cause: str) -> UserError:
    return UserError(
        f"{name} is damaged: {cause}. Restore it, or run 'defectscan train' to replace it."
    )


def _too_new(name: str, what: str, version: int, known: int) -> UserError:
    return UserError(
        f"{name} {what} {version}, and this defectscan reads up to {known}. "
        "Upgrade defectscan, or run 'defectscan train' to replace the model."
    )
