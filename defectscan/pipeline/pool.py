"""Running pure jobs on all cores, whatever happens to one of the workers.

A job is one call of a function at the top level of a module. Its argument and result are pickled,
and its result is never None.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from threading import Event
from typing import TYPE_CHECKING, TypeVar

from defectscan.errors import UserError
from defectscan.records import Progress

# Most runs need no worker, and end sooner than multiprocessing loads, so it is imported late.
if TYPE_CHECKING:
    from defectscan.pipeline.workers import Workers

Job = TypeVar("Job")
Result = TypeVar("Result")

_PROGRESS_SECONDS = 0.1
# While work runs in the background, it shares these workers with the thread that started it.
_SHARED: ContextVar["Workers | None"] = ContextVar("workers", default=None)


def in_batches(items: Iterable[Job], size_of: Callable[[Job], int], size: int) -> list[list[Job]]:
    """The items in their order, cut into batches of about that size."""
    batches: list[list[Job]] = []
    filled = size
    for item in items:
        if filled >= size:
            batches.append([])
            filled = 0
        batches[-1].append(item)
        filled += size_of(item)
    return batches


def run_jobs(
    function: Callable[[Job], Result], jobs: Sequence[Job], workers: int | None
) -> Iterator[tuple[Job, Result]]:
    """Each job with its result, in any order. With None for `workers`, each core gets one."""
    for job, result in try_jobs(function, jobs, workers if len(jobs) > 1 else 1):
        if result is None:
            raise UserError(
                "A worker process was killed, perhaps for lack of memory. Run the command again."
            )
        yield job, result


def try_jobs(
    function: Callable[[Job], Result], jobs: Sequence[Job], workers: int | None
) -> Iterator[tuple[Job, Result | None]]:
    """As `run_jobs`, but a job that kills its worker has None for its result."""
    if not jobs or (count := _worker_count(workers)) == 1:
        yield from ((job, function(job)) for job in jobs)
        return
    from defectscan.pipeline.workers import Workers

    waiting, shared = deque(jobs), _SHARED.get()
    with nullcontext(shared) if shared else Workers(min(count, len(jobs))) as pool:
        yield from pool.run(function, waiting)
    # Jobs are left only if a worker died. One worker now takes them one by one, to find the cause.
    while waiting:
        with Workers(1) as pool:
            yield from pool.run(function, waiting)
        if waiting:
            yield waiting.popleft(), None


def run_in_forks(
    function: Callable[[Job], Result], jobs: Sequence[Job], workers: int | None
) -> Iterator[tuple[Job, Result]]:
    """As `run_jobs`, for a function that holds too much to be pickled.

    The workers inherit it by a fork. Where a fork is not safe, this process does the jobs itself.
    """
    waiting = deque(jobs)
    if len(jobs) > 1 and (count := _worker_count(workers)) > 1:
        from defectscan.pipeline.workers import Workers, call_inherited, may_fork

        if may_fork():
            with Workers(min(count, len(jobs)), function) as pool:
                yield from pool.run(call_inherited, waiting)
    yield from ((job, function(job)) for job in waiting)


@contextmanager
def in_background(
    work: Callable[[Progress], Result], workers: int | None, progress: Progress
) -> Iterator[Callable[[], Result]]:
    """Start `work` in a thread, and give a function that waits for its result.

    `progress` is called only by that function, and so in the caller's own thread. If the block
    ends early, the work stops at its next report of progress.
    """
    if (count := _worker_count(workers)) == 1:
        yield lambda: work(progress)
        return
    from concurrent.futures import CancelledError, ThreadPoolExecutor, wait

    from defectscan.pipeline.workers import Workers

    stopped, latest = Event(), ("", 0, 0)

    def report(task: str, done: int, total: int) -> None:
        nonlocal latest
        latest = task, done, total
        if stopped.is_set():
            raise CancelledError

    def result() -> Result:
        while not wait([future], _PROGRESS_SECONDS).done:
            progress(*latest)
        return future.result()

    # The workers start first, since a process that has a second thread cannot safely fork.
    with Workers(count) as pool, ThreadPoolExecutor(1) as thread:
        token = _SHARED.set(pool)
        try:
            future = thread.submit(copy_context().run, work, report)
            yield result
        finally:
            stopped.set()
            _SHARED.reset(token)


def _worker_count(wanted: int | None) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    if (count := wanted or cores or 1) == 1:
        return 1
    from multiprocessing import current_process

    # A worker of the caller's own pool may not start processes.
    return 1 if current_process().daemon else count
