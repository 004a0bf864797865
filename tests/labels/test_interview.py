"""What `label suggest` shows and saves while it asks."""

import io
import shlex
import sys

import pytest

BAD = 'def ring(bell):\r\n\tif bell:\r\n\t\treturn "\x1b[31mred"\r\n'


class Keyboard(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def ask(folder, monkeypatch):
    def run(typed):
        monkeypatch.setattr(sys, "stdin", Keyboard(typed))
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        monkeypatch.setenv("NO_COLOR", "1")
        return folder.run("label", "suggest")

    return run


def test_the_function_alone_is_shown_by_its_lines_and_as_text(folder, ask):
    folder.write({"a.py": f"import os\r\n\r\n{BAD}"})
    shown = ask("q\n").out
    assert "3  def ring(bell):\n4      if bell:\n" in shown
    assert "1 of 1  a.py:ring" in shown
    assert "import os" not in shown
    assert "\x1b" not in shown


def test_answers_are_kept_when_the_input_ends(folder, ask):
    folder.write({"a.py": BAD, "b.py": "def rest(bed):\n    return bed if bed else 0\n"})
    assert ask("d\n").out.endswith("Saved 1 label.\n")
    labels = folder.run("label", "list", "--format", "json").json["labels"]
    assert [label["label"] for label in labels] == ["defective"]


def test_skipping_all_stores_nothing(folder, ask):
    folder.write({"a.py": BAD})
    assert "Saved 0 labels." in ask("\n").out
    assert not (folder.path / ".defectscan/labels.csv").exists()


def test_a_listed_name_can_be_pasted_into_a_shell(folder):
    folder.write({"my app.js": "rows.map((row) => {\n  return row ? 1 : 2;\n});\n"})
    [target] = shlex.split(folder.run("label", "suggest").out.splitlines()[0])
    assert target == "my app.js:<map callback>"
    assert folder.run("label", "add", target, "clean").code == 0
