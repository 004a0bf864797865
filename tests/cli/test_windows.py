"""What Windows does differently, played on any system."""

import errno
import sys
from types import SimpleNamespace

import pytest

from defectscan.cli import console
from defectscan.errors import UserError


def test_a_closed_pipe_arrives_as_an_invalid_argument(monkeypatch):
    def refuse(data):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", SimpleNamespace(buffer=SimpleNamespace(write=refuse)))
    monkeypatch.setattr(sys, "platform", "win32")
    console.write("text")
    monkeypatch.setattr(sys, "platform", "linux")
    with pytest.raises(UserError, match="Invalid argument"):
        console.write("text")


def test_the_console_is_told_of_colours_before_it_gets_any(monkeypatch):
    calls = []
    colorama = SimpleNamespace(just_fix_windows_console=lambda: calls.append("enabled"))
    monkeypatch.setitem(sys.modules, "colorama", colorama)
    monkeypatch.setattr(sys, "platform", "win32")
    assert not console.screen_for().colour and not calls
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert console.screen_for().colour and calls == ["enabled"]
