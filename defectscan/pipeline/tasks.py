"""One file's content to be measured, and what comes of it, in this process or in a worker."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec

from defectscan.errors import ExhaustedError, UnmeasurableError
from defectscan.metrics.languages import Language
from defectscan.records import Measurement

_DECODER: msgspec.msgpack.Decoder[Measurement | str] = msgspec.msgpack.Decoder(Measurement | str)

# What git holds in place of a file that Git LFS stores.
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"

Measurer = Callable[[bytes, Language], Measurement]


class Task(NamedTuple):
    key: str
    data: bytes
    language: Language


class TaskResult(NamedTuple):
    key: str
    packed: bytes
    # False where the machine failed and not the file, so that another run may do better.
    lasting: bool = True


def unpack(packed: bytes) -> Measurement | str:
    """The measurement, or the reason why there is none."""
    return _DECODER.decode(packed)


def run_task(task: Task, measurer: Measurer | None = None) -> TaskResult:
    # Imported here, since a scan that finds everything in the cache needs no parser.
    from defectscan.metrics.measure import measure

    try:
        if task.data.startswith(_LFS_POINTER):
            raise UnmeasurableError("stored in Git LFS")
        measurement = (measurer or measure)(task.data, task.language)
    except UnmeasurableError as error:
        lasting = not isinstance(error, ExhaustedError)
        return TaskResult(task.key, msgspec.msgpack.encode(str(error)), lasting)
    return TaskResult(task.key, msgspec.msgpack.encode(measurement))
