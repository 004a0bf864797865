"""The way out of the program, whatever has become of its streams."""

import gc
import signal
import sys

import pytest

from defectscan.cli.main import main


@pytest.mark.parametrize(("argument", "code"), [("--version", 0), ("nothing", 2)])
def test_closed_streams_leave_the_exit_code_as_it_is(monkeypatch, argument, code):
    # What `main` sets for its own process must not outlast this test.
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    for name in ("set_threshold", "freeze"):
        monkeypatch.setattr(gc, name, lambda *_: None)
    monkeypatch.setattr(sys, "argv", ["defectscan", argument])
    with monkeypatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        main()
    assert stop.value.code == code
