"""Measuring through the cache: what it knows is read, and the rest is measured and stored."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from defectscan.cache import Cache
from defectscan.metrics.languages import Language
from defectscan.metrics.version import measurement_key
from defectscan.pipeline.tasks import Measurer, Task, TaskResult, run_task, unpack
from defectscan.records import Measurement, Progress, no_progress

# Less source than this is measured sooner than a pool starts.
_POOL_BYTES = 200_000
# The cache is asked about this many files at once, and their contents are in memory meanwhile.
_FILES_AT_ONCE = 200

Name = TypeVar("Name", bound=Hashable)


def measure_contents(
    cache: Cache,
    contents: Iterable[tuple[Name, bytes, Language]],
    jobs: int | None = None,
    progress: Progress = no_progress,
    meanwhile: Callable[[], object] = lambda: None,
    measurer: Measurer | None = None,
) -> dict[Name, Measurement | str]:
    """Each name's measurement, or the reason why it has none, in the order of `contents`.

    `meanwhile` runs once, while the workers are busy. Where no worker is needed, `measurer`
    stands in for the usual function, so that a caller can keep more of what it finds.
    """
    keys: dict[Name, str] = {}
    packed: dict[str, bytes] = {}
    unknown: dict[str, Task] = {}
    remaining = iter(contents)
    while batch := list(islice(remaining, _FILES_AT_ONCE)):
        tasks = {
            name: Task(measurement_key(data, language.dialect), data, language)
            for name, data, language in batch
        }
        keys |= {name: task.key for name, task in tasks.items()}
        packed |= cache.get_all([task.key for task in tasks.values()])
        unknown |= {task.key: task for task in tasks.values() if task.key not in packed}
    results = []
    try:
        for result in _run(list(unknown.values()), cache, jobs, meanwhile, measurer):
            results.append(result)
            progress("Measuring", len(results), len(unknown))
    finally:
        cache.put({result.key: result.packed for result in results if result.lasting})
    packed |= {result.key: result.packed for result in results}
    return {name: unpack(packed[key]) for name, key in keys.items()}


def _run(
    tasks: Sequence[Task],
    cache: Cache,
    jobs: int | None,
    meanwhile: Callable[[], object],
    measurer: Measurer | None,
) -> Iterator[TaskResult]:
    if jobs == 1 or len(tasks) < 2 or sum(len(task.data) for task in tasks) < _POOL_BYTES:
        meanwhile()
        return (run_task(task, measurer) for task in tasks)
    # Imported here, since most changes are measured sooner than multiprocessing loads.
    from defectscan.pipeline.pool import measure_all

    # A connection to SQLite must not be carried across a fork.
    cache.close()
    return measure_all(tasks, jobs, meanwhile)
