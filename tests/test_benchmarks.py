"""The benchmarks are too slow to run here, but none may be left importing what has moved."""

import sys
from importlib import import_module
from pathlib import Path

import pytest

MODULES = sorted(path.stem for path in (Path(__file__).parents[1] / "benchmarks").glob("[!_]*.py"))


@pytest.mark.skipif(sys.platform == "win32", reason="some read a Unix process's use of memory")
@pytest.mark.parametrize("name", MODULES)
def test_it_loads_and_says_what_it_is_for(name):
    assert import_module(f"benchmarks.{name}").__doc__
