"""A model's numbers as an `.npz` file. The file is untrusted, so all of it is checked."""

import io
import math
import zipfile
import zlib
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from defectscan.errors import UserError
from defectscan.features import FEATURE_NAMES, Floats
from defectscan.model.formula import Formula, Kernel
from defectscan.model.manifest import damaged

SIZE_LIMIT = 256 * 2**20

# These bound the time that scoring takes for each function.
MOST_CENTRES = 20_000
_MOST_LINEAR_MODELS = 3
_MOST_KERNELS = 2
# Within this magnitude no step of scoring can overflow.
_LARGEST = 1e12
_DTYPE = np.dtype("<f8")
_FIXED_FIELDS = Formula._fields[:-1]
_UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, OverflowError),
    *(ValueError, TypeError, SyntaxError, TokenError),
)


def pack(formula: Formula, reference: Floats) -> bytes:
    arrays = {name: getattr(formula, name) for name in _FIXED_FIELDS} | {"reference": reference}
    for number, kernel in enumerate(formula.kernels):
        arrays |= {f"kernel{number}_{name}": array for name, array in kernel._asdict().items()}
    stream = io.BytesIO()
    plain = {name: np.ascontiguousarray(array, _DTYPE) for name, array in arrays.items()}
    np.savez_compressed(stream, allow_pickle=False, **plain)
    return stream.getvalue()


def unpack(data: bytes, name: str) -> tuple[Formula, Floats]:
    """The formula and the reference scores, or UserError."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > SIZE_LIMIT:
                raise UserError(
                    f"{name} unpacks to more than the limit of {SIZE_LIMIT >> 20} MiB. "
                    "Run 'defectscan train' to replace it."
                )
            arrays = {m.filename.removesuffix(".npy"): _read(archive, m) for m in members}
        return _assemble(arrays)
    except _UNREADABLE as error:
        raise damaged(name, str(error).rstrip(".") or "it is cut short") from error


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Floats:
    # zipfile bounds what it unpacks at once for these two methods alone.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{member.filename!r} is compressed in an unknown way")
    with archive.open(member) as stream:
        # numpy.load would set aside whatever memory the header asks for.
        if npy.read_magic(stream) != (1, 0):
            raise ValueError(f"{member.filename!r} has an unknown array format")
        shape, by_column, dtype = npy.read_array_header_1_0(stream)
        size = member.file_size - stream.tell()
        if dtype != _DTYPE or by_column or math.prod(shape) * _DTYPE.itemsize != size:
            raise ValueError(f"{member.filename!r} is not a plain array of numbers")
        array: Floats = np.frombuffer(stream.read(size), _DTYPE).reshape(shape)
    if not array.size or not -_LARGEST <= array.min() <= array.max() <= _LARGEST:
        raise ValueError(f"{member.filename!r} is empty, or holds a number out of range")
    return array


def _assemble(arrays: dict[str, Floats]) -> tuple[Formula, Floats]:
    def take(key: str, *shape: int | range) -> Floats:
        if key not in arrays:
            raise ValueError(f"it lacks {key!r}")
        array = arrays.pop(key)
        if array.ndim != len(shape) or not all(
            size in allowed if isinstance(allowed, range) else size == allowed
            for size, allowed in zip(array.shape, shape, strict=True)
        ):
            raise ValueError(f"{key!r} has the wrong shape")
        return array

    width = len(FEATURE_NAMES)
    kernels: list[Kernel] = []
    while (prefix := f"kernel{len(kernels)}_") + "centres" in arrays:
        centres = take(prefix + "centres", range(MOST_CENTRES + 1), range(width + 1))
        projection = take(prefix + "projection", width, centres.shape[1])
        kernels.append(Kernel(projection, centres, take(prefix + "heights", len(centres))))
    weights = take("weights", range(_MOST_LINEAR_MODELS + 1), width)
    formula = Formula(
        mean=take("mean", width),
        spread=take("spread", width),
        weights=weights,
        intercepts=take("intercepts", len(weights)),
        calibration=take("calibration", 2),
        kernels=tuple(kernels),
    )
    reference = take("reference", range(SIZE_LIMIT))
    if arrays or len(kernels) > _MOST_KERNELS:
        raise ValueError("it holds arrays that no model has")
    if formula.spread.min() < 1 / _LARGEST:
        raise ValueError("'spread' is not positive")
    return formula, reference
