"""All eight years, for a few files, where the ranking follows functions for fewer."""

import pytest

from defectscan.history.reading import read_history, read_whole_history
from defectscan.pipeline.project import open_project
from defectscan.pipeline.survey import survey
from tests.samples import function

SETTLE, OTHER = function("settle", 6), function("other", 2, salt=50)


def fixes_of_settle(repo, read):
    with open_project(repo.path) as project:
        [file] = survey(project, paths=["new.py"]).files
        history = read(project, [file])
    return history.of_function("new.py", file.functions[0]).fixes, history


@pytest.fixture
def old(repo):
    """`settle` had two fixes and a move long ago, and one fix lately."""
    text = SETTLE.replace("    return", "    order.close(total)\n    return")
    repo.commit("Start", {"old.py": f"{OTHER}\n\n{text}"})
    text = text.replace("total = 0", "total = 1")
    repo.commit("Fix the first total", {"old.py": f"{OTHER}\n\n{text}"})
    text = text.replace("    order.close(total)\n", "")
    repo.commit("Fix a crash on closing", {"old.py": f"{OTHER}\n\n{text}"})
    repo.commit("Move", {"old.py": OTHER, "new.py": text})
    files = {"new.py": text.replace("return total", "return round(total)")}
    repo.commit("Fix the cents", files | {".defectscan/config.toml": "function-years = 1"}, day=900)
    return repo


def test_it_goes_past_the_rankings_window_and_through_a_move(old):
    assert len(fixes_of_settle(old, read_history)[0]) == 1
    for _ in ("cold", "warm"):
        fixes, history = fixes_of_settle(old, read_whole_history)
        assert [(fix.edit.commit.subject, fix.added, fix.deleted) for fix in fixes] == [
            ("Fix the cents", 1, 1),
            ("Fix a crash on closing", 0, 1),
            ("Fix the first total", 1, 1),
        ]
        assert (fixes[1].wrote, fixes[2].wrote) == ((), (2,))
        assert history.is_whole and history.functions_start == history.start


@pytest.mark.parametrize("option", ["--depth=2", "--filter=blob:none"])
def test_it_says_when_older_fixes_could_not_be_seen(old, clone, option):
    old.git("config", "uploadpack.allowFilter", "true")
    fixes, history = fixes_of_settle(clone(old, option), read_whole_history)
    assert len(fixes) < 3 and not history.is_whole and "clone" in history.notes[0]


def test_what_a_fetch_brings_to_a_partial_clone_is_seen_by_a_warm_run(old, clone):
    old.git("config", "uploadpack.allowFilter", "true")
    partial = clone(old, "--filter=blob:none")
    assert not fixes_of_settle(partial, read_whole_history)[1].is_whole
    partial.git("log", "--patch")
    fixes, history = fixes_of_settle(partial, read_whole_history)
    assert len(fixes) == 3 and history.is_whole
