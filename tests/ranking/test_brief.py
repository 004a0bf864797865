"""`explain --brief`, and the fixes that `explain` tells of."""

import pytest

from tests.samples import edit, function

NOTES = "def delete_note(note, user):\n    log(note)\n    note.drop()\n"
CHECK = '    if note.owner != user.id:\n        raise PermissionError("hunter2")\n'
TEST = "def test_a_stranger_cannot_delete():\n    assert fails(delete_note, note, stranger)\n"


@pytest.fixture
def notes(repo):
    repo.commit("Start", {"notes.py": NOTES, "calm.py": function("calm", 3)})
    fixed = NOTES.replace("    note.drop", CHECK + "    note.drop")
    repo.fix = repo.commit(
        "Fix deleting another user's note", {"notes.py": fixed, "tests/test_notes.py": TEST}
    )
    return repo


def brief(repo, target):
    return repo.run("explain", target, "--brief").out.splitlines()


def test_it_gives_a_standing_fix_with_its_lines_and_its_test(notes):
    first, *rest = brief(notes, "notes.py:delete_note")
    assert first.startswith("delete_note, notes.py:1: risk ")
    assert first.endswith("1 fix since 2020-09-14, to be kept.")
    assert rest == [
        f"  {notes.fix[:10]}  2020-09-15  Fix deleting another user's note",
        "    Lines 3-4:",
        "      if note.owner != user.id:",
        '          raise PermissionError("...")',
        "    Its test: tests/test_notes.py:1  test_a_stranger_cannot_delete",
        "Its tangle is 1, and the gate allows 23 more.",
    ]
    assert brief(notes, "notes.py")[2].startswith("    Lines 3-4, in delete_note. Its test: ")


def test_with_nothing_to_tell_it_is_one_line(notes):
    [line] = brief(notes, "calm.py:calm")
    assert "no fix since 2020-09-14" in line
    notes.commit("Drop the check", {"notes.py": NOTES})
    [line] = brief(notes, "notes.py:delete_note")
    assert "of which none left code that still stands" in line


def test_many_fixes_take_about_fifteen_lines_and_name_a_function_fixed_together(repo):
    text = function("busy", 12)
    repo.commit("Start", {"busy.py": text, "other.py": function("other", 2)})
    for n in range(12):
        text = text.replace(f"kind == {n}:", f"kind is Kind({n}):")
        repo.write({"busy.py": text})
        edit(repo, f"Fix the kind {n}", "other.py")
    lines = brief(repo, "busy.py:busy")
    assert len(lines) <= 15
    assert "  and 7 older: 'defectscan fixes list' has them all." in lines
    assert "Often fixed together with other (other.py:1)." in lines
    assert len(repo.run("explain", "busy.py:busy", "--brief", "-f", "json").out) < 3000


@pytest.mark.parametrize("branches", [3, 20, 40])
def test_the_gate_allows_the_tangle_that_it_says(repo, branches):
    repo.commit("Start", {"a.py": function("f", branches)})
    allowed = repo.run("explain", "a.py:f", "--brief", "-f", "json").json["tangle_allowed"]
    for added, code in ((allowed, 0), (allowed + 1, 1)):
        repo.write({"a.py": function("f", branches + added)})
        assert repo.run("check", "--worktree").code == code


def test_explain_goes_back_further_than_the_ranking_and_names_lines_and_tests(notes):
    notes.write({".defectscan/config.toml": "function-years = 1"})
    edit(notes, "Tune", "calm.py", day=2000)
    found = notes.run("explain", "notes.py:delete_note", "--format", "json").json
    assert found["history"]["functions_since"] > "2025"
    [fix] = found["recent_fixes"]
    assert (fix["commit"], fix["lines"]) == (notes.fix, [[3, 4]])
    assert fix["tests"] == [
        {"path": "tests/test_notes.py", "name": "test_a_stranger_cannot_delete", "line": 1}
    ]
    assert "Its 1 fix since 2020-09-14" in notes.run("explain", "notes.py:delete_note").out
    listed = notes.run("fixes", "list", "notes.py:delete_note", "--format", "json").json
    assert [each["commit"] for each in listed["commits"]] == [notes.fix]
