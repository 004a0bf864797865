"""The processes behind the pool: how they start and end, in any program that uses defectscan."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing.context import BaseContext, SpawnContext, SpawnProcess
from types import ModuleType
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

# Windows cannot wait for more processes at once.
_MOST_WORKERS_ON_WINDOWS = 61
_STARTING = threading.Lock()


class Workers(ProcessPoolExecutor):
    """Processes that start at once, and are killed if an exception ends their `with` block."""

    def __init__(self, count: int) -> None:
        count = min(count, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else count
        super().__init__(count, _context(), initializer=_start_worker)
        # Each worker has one job waiting for it. More would only hold up another thread's jobs.
        self._most_running = 2 * count - 1
        # The first job forks all the workers.
        self.submit(int)

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        for process in list(self._processes.values()) if kind else ():
            process.kill()
        self.shutdown()

    def run(
        self, function: Callable[[Job], Result], waiting: deque[Job]
    ) -> Iterator[tuple[Job, Result]]:
        """Take jobs from `waiting`. If a worker dies, the unanswered ones go back to its front."""
        running: dict[Future[Result], Job] = {}
        with suppress(BrokenProcessPool):
            while waiting or running:
                while waiting and len(running) < self._most_running:
                    future = self.submit(function, waiting[0])
                    running[future] = waiting.popleft()
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    result = future.result()
                    yield running.pop(future), result
        waiting.extendleft(reversed(running.values()))


class _FreshWorker(SpawnProcess):
    """A new Python that does not run the caller's script again, so the script needs no guard."""

    def start(self) -> None:
        # multiprocessing has a new process import whichever script it finds under this name.
        with _STARTING:
            script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
            try:
                super().start()
            finally:
                sys.modules["__main__"] = script


class _FreshWorkers(SpawnContext):
    Process = _FreshWorker


def _context() -> BaseContext:
    """A fork starts fastest. It is safe only on Linux, and only while no other thread runs."""
    is_safe = sys.platform == "linux" and threading.active_count() == 1
    is_allowed = multiprocessing.get_start_method(allow_none=True) in (None, "fork")
    return multiprocessing.get_context("fork") if is_safe and is_allowed else _FreshWorkers()


def _start_worker() -> None:
    # Ctrl-C reaches the whole process group, and the parent answers for all of it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # The parent's work cannot be shared out, so it goes first.
    if sys.platform != "win32":
        os.nice(5)
    # Jobs make many small containers and few cycles, so frequent collections would only cost time.
    gc.freeze()
    gc.set_threshold(100_000)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
