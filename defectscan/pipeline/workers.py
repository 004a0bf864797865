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
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

# Windows cannot wait for more processes at once.
_MOST_WORKERS_ON_WINDOWS = 61
_STARTING = threading.Lock()
# In a worker, the function that it inherited from its parent.
_inherited: Callable[[Any], Any] | None = None


class Workers(ProcessPoolExecutor):
    """Processes that start at once, and are killed if an exception ends their `with` block."""

    def __init__(self, count: int, inherited: Callable[[Any], Any] | None = None) -> None:
        """`inherited` is for `call_inherited`, and needs `may_fork`, since it is never pickled."""
        count = min(count, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else count
        context = multiprocessing.get_context("fork") if may_fork() else _FreshWorkers()
        super().__init__(count, context, _start_worker, (inherited,))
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


def may_fork() -> bool:
    """A fork starts fastest. It is safe only on Linux, and only while no other thread runs."""
    is_safe = sys.platform == "linux" and threading.active_count() == 1
    return is_safe and multiprocessing.get_start_method(allow_none=True) in (None, "fork")


def call_inherited(job: Any) -> Any:
    assert _inherited
    return _inherited(job)


def _start_worker(inherited: Callable[[Any], Any] | None) -> None:
    global _inherited
    _inherited = inherited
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
