"""Measuring many files in several processes, whatever happens to one of them."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import NamedTuple

import msgspec

from defectscan.errors import ExhaustedError, UnmeasurableError
from defectscan.metrics.languages import Language
from defectscan.records import Measurement

# Less source than this is measured sooner than a pool starts.
_POOL_BYTES = 200_000
_BATCH_BYTES = 100_000

_DECODER: msgspec.msgpack.Decoder[Measurement | str] = msgspec.msgpack.Decoder(Measurement | str)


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


def measure_all(
    tasks: Sequence[Task], jobs: int | None, meanwhile: Callable[[], object]
) -> Iterator[TaskResult]:
    """Each task's result, in any order. `meanwhile` runs once, while the workers are busy."""
    workers = min(jobs or _cores(), len(tasks))
    if workers < 2 or sum(len(task.data) for task in tasks) < _POOL_BYTES:
        meanwhile()
        yield from map(_measure, tasks)
        return
    pending = {task.key: task for task in tasks}
    for result in _in_pool(_batches(tasks), workers, meanwhile):
        del pending[result.key]
        yield result
    # A worker died. One worker takes the tasks in order, so the first unanswered is the cause.
    while pending:
        for result in _in_pool([[task] for task in pending.values()], 1, lambda: None):
            del pending[result.key]
            yield result
        if pending:
            key = pending.pop(next(iter(pending))).key
            reason = msgspec.msgpack.encode("the process that measured it was killed")
            yield TaskResult(key, reason, lasting=False)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _batches(tasks: Sequence[Task]) -> list[list[Task]]:
    """The largest first, so that no worker is left alone with one at the end."""
    batches: list[list[Task]] = []
    size = _BATCH_BYTES
    for task in sorted(tasks, key=lambda task: -len(task.data)):
        if size >= _BATCH_BYTES:
            batches.append([])
            size = 0
        batches[-1].append(task)
        size += len(task.data)
    return batches


def _in_pool(
    batches: Sequence[Sequence[Task]], workers: int, meanwhile: Callable[[], object]
) -> Iterator[TaskResult]:
    """The results that came in before the end, or before a worker's death."""
    with _pool(min(workers, len(batches))) as pool:
        futures = []
        try:
            for batch in batches:
                futures.append(pool.submit(_measure_batch, batch))
        except BrokenProcessPool:
            pass
        meanwhile()
        for future in as_completed(futures):
            if not isinstance(future.exception(), BrokenProcessPool):
                yield from future.result()


@contextmanager
def _pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    with ProcessPoolExecutor(workers, context, initializer=_start_worker) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _start_worker() -> None:
    # Ctrl-C reaches the whole process group, and the parent answers for all of it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _measure_batch(batch: Sequence[Task]) -> list[TaskResult]:
    return [_measure(task) for task in batch]


def _measure(task: Task) -> TaskResult:
    # Imported here, since a scan that finds everything in the cache needs no parser.
    from defectscan.metrics.measure import measure

    try:
        return TaskResult(task.key, msgspec.msgpack.encode(measure(task.data, task.language)))
    except UnmeasurableError as error:
        lasting = not isinstance(error, ExhaustedError)
        return TaskResult(task.key, msgspec.msgpack.encode(str(error)), lasting)
