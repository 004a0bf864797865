"""Waiting a limited time for work that goes on by itself afterwards, and so fills the cache."""

import multiprocessing
import os
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TypeVar

from defectscan.agents.conversation import digest
from defectscan.cache import cache_folder

_Result = TypeVar("_Result")


def within(seconds: float, work: Callable[[], _Result]) -> _Result:
    """Do `work` in another process. Raises TimeoutError if it is late, and EOFError if it dies.

    Python waits for that process as it exits, so after a TimeoutError leave by `os._exit`.
    """
    context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "fork")
    receiver, sender = context.Pipe(duplex=False)
    arguments = (work, receiver, sender)
    worker = context.Process(target=_work_apart, args=arguments)  # type: ignore[attr-defined]
    worker.start()
    sender.close()
    with receiver:
        if not receiver.poll(seconds):
            raise TimeoutError
        result: _Result = receiver.recv()
    worker.join()
    return result


@contextmanager
def alone_in(root: Path, seconds: float) -> Iterator[None]:
    """Wait until no other hook works in `root`, so that a first scan is not made many times over.

    SQLite's lock ends with its process on every system, and SQLite is loaded anyway.
    """
    path = cache_folder() / "locks" / digest(str(root))
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path, timeout=seconds)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise TimeoutError from error
        yield


def _work_apart(work: Callable[[], object], receiver: Connection, sender: Connection) -> None:
    # While this process holds the other end too, sending a long result late would wait for ever.
    receiver.close()
    # A client waits until nothing holds the hook's output open, and may then end its whole group.
    with open(os.devnull, "r+b") as nowhere:
        for stream in range(3):
            os.dup2(nowhere.fileno(), stream)
    if sys.platform != "win32":
        os.setsid()
    result = work()
    with suppress(BrokenPipeError):
        sender.send(result)
