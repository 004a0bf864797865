"""The pool serves any Python program, however that starts its own processes."""

import subprocess
import sys

import pytest

# Enough bytes to start the pool.
SOURCES = {f"f{n}.py": "#" * 60_000 + f"\ndef f{n}(): pass\n" for n in range(4)}
START = """
import multiprocessing, sys
from defectscan.pipeline.project import Options, open_project
from defectscan.pipeline.survey import survey

def measure():
    workers = []
    with open_project(options=Options(jobs=2, exclude=["script.py"])) as project:
        found = survey(project, lambda *_: workers.extend(multiprocessing.active_children()))
    print(*(file.functions[0].name for file in found.files), "workers:", bool(workers))
"""
WITH_NO_GUARD = """
print("started")
multiprocessing.set_start_method("spawn")
measure()
"""
BESIDE_A_THREAD = """
import os, threading, time
os.register_at_fork(before=lambda: print("forked"))
threading.Thread(target=time.sleep, args=[600], daemon=True).start()
measure()
"""
IN_A_POOL_OF_ITS_OWN = """
if __name__ == "__main__":
    worker = multiprocessing.Process(target=measure, daemon=True)
    worker.start()
    worker.join()
"""


@pytest.mark.parametrize(
    ("script", "printed"),
    [
        (WITH_NO_GUARD, "started\nf0 f1 f2 f3 workers: True\n"),
        (BESIDE_A_THREAD, "f0 f1 f2 f3 workers: True\n"),
        (IN_A_POOL_OF_ITS_OWN, "f0 f1 f2 f3 workers: False\n"),
    ],
    ids=["spawn with no guard", "no fork beside a thread", "daemon"],
)
def test_a_script_runs_once_and_gets_its_measurements(folder, script, printed):
    folder.write(SOURCES | {"script.py": START + script})
    command = [sys.executable, "script.py"]
    done = subprocess.run(command, cwd=folder.path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (printed, "")
