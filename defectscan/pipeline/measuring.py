"""Measuring through the cache: what it knows is read, and the rest is measured and stored."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

import msgspec

from defectscan.cache import Cache
from defectscan.errors import ExhaustedError, UnmeasurableError
from defectscan.metrics.languages import Language
from defectscan.metrics.version import measurement_key
from defectscan.pipeline.pool import in_batches, try_jobs
from defectscan.records import Measurement, Progress, no_progress

# Less source than this is measured sooner than a pool starts.
_POOL_BYTES = 200_000
_BATCH_BYTES = 100_000
# The cache is asked about this many files at once, and their contents are in memory meanwhile.
_FILES_AT_ONCE = 200
# What git holds in place of a file that Git LFS stores.
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_DECODER: msgspec.msgpack.Decoder[Measurement | str] = msgspec.msgpack.Decoder(Measurement | str)

Name = TypeVar("Name", bound=Hashable)
Measurer = Callable[[bytes, Language], Measurement]


class _Task(NamedTuple):
    key: str
    data: bytes
    language: Language


class _Result(NamedTuple):
    key: str
    # The measurement, or the reason why there is none.
    packed: bytes
    # False where the machine failed and not the file, so that another run may do better.
    is_lasting: bool = True


def measure_contents(
    cache: Cache,
    contents: Iterable[tuple[Name, bytes, Language]],
    jobs: int | None = None,
    progress: Progress = no_progress,
    measurer: Measurer | None = None,
) -> dict[Name, Measurement | str]:
    """Each name's measurement, or the reason why it has none, in the order of `contents`.

    Where no worker is needed, `measurer` stands in for the usual function, so that a caller can
    keep more of what it finds.
    """
    keys: dict[Name, str] = {}
    packed: dict[str, bytes] = {}
    unknown: dict[str, _Task] = {}
    remaining = iter(contents)
    while batch := list(islice(remaining, _FILES_AT_ONCE)):
        tasks = {
            name: _Task(measurement_key(data, language.dialect), data, language)
            for name, data, language in batch
        }
        keys |= {name: task.key for name, task in tasks.items()}
        packed |= cache.get_all([task.key for task in tasks.values()])
        unknown |= {task.key: task for task in tasks.values() if task.key not in packed}
    done = 0
    for results in _measure_all(list(unknown.values()), jobs, measurer):
        # Each batch is stored at once, so a run that is killed loses little.
        cache.put({result.key: result.packed for result in results if result.is_lasting})
        packed |= {result.key: result.packed for result in results}
        done += len(results)
        progress("Measuring", done, len(unknown))
    return {name: _DECODER.decode(packed[key]) for name, key in keys.items()}


def _measure_all(
    tasks: Sequence[_Task], jobs: int | None, measurer: Measurer | None
) -> Iterator[list[_Result]]:
    # The largest go first, so that no worker is left alone with one at the end.
    by_size = sorted(tasks, key=lambda task: -len(task.data))
    batches = in_batches(by_size, lambda task: len(task.data), _BATCH_BYTES)
    if jobs == 1 or len(tasks) < 2 or sum(len(task.data) for task in tasks) < _POOL_BYTES:
        yield from (_measure_batch(batch, measurer) for batch in batches)
        return
    suspects = []
    for batch, results in try_jobs(_measure_batch, batches, jobs):
        if results is None:
            suspects += [[task] for task in batch]
        else:
            yield results
    reason = msgspec.msgpack.encode("the process that measured it was killed")
    for [task], results in try_jobs(_measure_batch, suspects, jobs):
        yield results or [_Result(task.key, reason, is_lasting=False)]


def _measure_batch(tasks: Sequence[_Task], measurer: Measurer | None = None) -> list[_Result]:
    # Imported here, since a scan that finds everything in the cache needs no parser.
    from defectscan.metrics.measure import measure

    return [_measure(task, measurer or measure) for task in tasks]


def _measure(task: _Task, measurer: Measurer) -> _Result:
    try:
        if task.data.startswith(_LFS_POINTER):
            raise UnmeasurableError("stored in Git LFS")
        return _Result(task.key, msgspec.msgpack.encode(measurer(task.data, task.language)))
    except UnmeasurableError as error:
        is_lasting = not isinstance(error, ExhaustedError)
        return _Result(task.key, msgspec.msgpack.encode(str(error)), is_lasting)
