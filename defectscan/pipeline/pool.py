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
from multiprocessing.context import BaseContext, SpawnContext, SpawnProcess
from types import ModuleType

import msgspec

from defectscan.pipeline.tasks import Task, TaskResult, run_task

_BATCH_BYTES = 100_000
# Windows cannot wait for more processes at once.
_MOST_WORKERS_ON_WINDOWS = 61


class _FreshWorker(SpawnProcess):
    """A new Python that does not run the caller's script again, so the script needs no guard."""

    def start(self) -> None:
        # multiprocessing has a new process import whichever script it finds under this name.
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            super().start()
        finally:
            sys.modules["__main__"] = script


class _FreshWorkers(SpawnContext):
    Process = _FreshWorker


def measure_all(
    tasks: Sequence[Task], jobs: int | None, meanwhile: Callable[[], object]
) -> Iterator[TaskResult]:
    """Each task's result, in any order. `meanwhile` runs once, while the workers are busy."""
    workers = min(jobs or _cores(), len(tasks))
    if sys.platform == "win32":
        workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
    # A worker of the caller's own pool may not start processes.
    if workers < 2 or multiprocessing.current_process().daemon:
        meanwhile()
        yield from map(run_task, tasks)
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
    with ProcessPoolExecutor(workers, _context(), initializer=_start_worker) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _context() -> BaseContext:
    """A fork starts fastest, but is safe only on Linux, and a caller may have chosen otherwise."""
    chosen = multiprocessing.get_start_method(allow_none=True)
    may_fork = sys.platform == "linux" and chosen in (None, "fork")
    return multiprocessing.get_context("fork") if may_fork else _FreshWorkers()


def _start_worker() -> None:
    # Ctrl-C reaches the whole process group, and the parent answers for all of it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # The parent reads history meanwhile, which takes longer and cannot be shared out.
    if sys.platform != "win32":
        os.nice(5)
    gc.freeze()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _measure_batch(batch: Sequence[Task]) -> list[TaskResult]:
    return [run_task(task) for task in batch]
