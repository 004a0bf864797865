"""Which tests guard a fix, where they stand today, and whether a change drops them."""

import pytest

from defectscan.history.guards.find import dropped_tests, find_guards
from defectscan.history.guards.records import NamedTest
from defectscan.pipeline.project import at_revision, open_project

SOURCE = "def delete(note, user):\n    note.drop()\n"
FIXED = SOURCE.replace("    note", "    assert note.owner == user\n    note")
PATH = "tests/test_notes.py"
OLD = "def test_an_owner_deletes():\n    delete(note_of(ann), ann)\n    assert not notes\n"
NEW = """

def test_a_stranger_cannot():
    note = note_of(ann, title="Shopping")
    with pytest.raises(AssertionError):
        delete(note, bob)
    assert notes == [note]
"""
GUARD = NamedTest(PATH, "test_a_stranger_cannot", 6)


@pytest.fixture
def notes(repo):
    repo.commit("Start", {"notes.py": SOURCE, PATH: OLD})
    return repo


@pytest.fixture
def fix(notes):
    return notes.commit("Fix deleting a stranger's note", {"notes.py": FIXED, PATH: OLD + NEW})


def guards(repo, fix):
    with open_project(repo.path) as project:
        return find_guards(project, [], [fix])[fix]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, GUARD),
        ({PATH: "import a\n" + OLD + NEW.replace("bob", "eve")}, NamedTest(PATH, GUARD.name, 7)),
        ({PATH: OLD + NEW.replace("a_stranger_cannot", "other")}, NamedTest(PATH, "test_other", 6)),
        ({PATH: "class TestA:" + NEW.replace("\n", "\n    ")}, NamedTest(PATH, GUARD.name, 3)),
        ({PATH: OLD, "tests/b/test_b.py": NEW}, NamedTest("tests/b/test_b.py", GUARD.name, 3)),
        (
            {PATH: None, "tests/test_b.py": OLD + NEW.replace("a_stranger_cannot", "other")},
            NamedTest("tests/test_b.py", "test_other", 6),
        ),
    ],
    ids=["in place", "edited", "renamed", "in a class", "moved", "moved and renamed"],
)
def test_a_test_is_found_wherever_it_stands_today(notes, fix, files, expected):
    notes.write(files)
    assert guards(notes, fix) == guards(notes, fix) == ((expected,), None)


def test_a_namesake_does_not_stand_in_for_a_deleted_test(notes, fix):
    notes.write({PATH: OLD, "tests/test_b.py": f"def {GUARD.name}():\n    enter(door, key)\n"})
    assert guards(notes, fix) == ((), "Its test can no longer be found.")


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({}, "came with no test"),
        ({"tests/data.json": "[1]"}, "no test that has a name"),
        ({PATH: "# A remark.\n" + OLD.replace(", ann", ",\n        ann")}, "no test that has"),
        ({PATH: OLD.replace("an_owner", "the_owner")}, "no test that has a name"),
    ],
    ids=["none", "data", "layout", "a new name"],
)
def test_a_fix_without_a_test_says_so(notes, files, why):
    found = guards(notes, notes.commit("Fix it", {"notes.py": FIXED} | files))
    assert not found.tests and why in found.why_none


def test_an_added_test_comes_before_a_changed_one(notes):
    fix = notes.commit("Fix it", {"notes.py": FIXED, PATH: OLD.replace("ann", "amy") + NEW})
    assert guards(notes, fix).tests == (GUARD, NamedTest(PATH, "test_an_owner_deletes", 1))


def test_a_new_row_of_a_table_names_the_test_that_reads_it(notes):
    table = (
        "ROWS = [\n    1,\n]\n\n@pytest.mark.parametrize('row', ROWS)\ndef test_rows(row): pass\n"
    )
    notes.commit("Test more", {PATH: table + OLD})
    fix = notes.commit("Fix it", {"notes.py": FIXED, PATH: table.replace("1,", "1, 2,") + OLD})
    assert guards(notes, fix).tests == (NamedTest(PATH, "test_rows", 6),)


def test_a_test_among_the_source_is_followed_to_another_file(repo):
    code = "pub fn half(a: u8) -> u8 {\n    a / 2\n}\n"
    inline = "#[cfg(test)]\nmod checks {\n    #[test]\n    fn odd() { assert!(half(3) == 1); }\n}\n"
    repo.commit("Start", {"src/lib.rs": code.replace("2", "3")})
    fix = repo.commit("Fix half", {"src/lib.rs": code + inline})
    assert guards(repo, fix).tests == (NamedTest("src/lib.rs", "odd", 7),)
    repo.write({"src/lib.rs": "mod half;\n", "src/half.rs": code + inline})
    assert guards(repo, fix).tests == (NamedTest("src/half.rs", "odd", 7),)


@pytest.mark.parametrize("option", ["--filter=blob:none", "--depth=2"])
def test_a_clone_that_lacks_the_old_versions_says_so(notes, fix, clone, option):
    notes.commit("Tidy", {PATH: "import a\n" + OLD + NEW})
    notes.git("config", "uploadpack.allowFilter", "true")
    assert guards(clone(notes, option), fix) == ((), "Its tests are not in this clone.")


@pytest.mark.parametrize(
    ("files", "how"),
    [
        ({PATH: OLD}, "deleted"),
        ({PATH: None}, "deleted"),
        ({PATH: OLD + NEW.replace("\n", "\n# ")}, "deleted"),
        ({PATH: OLD + NEW.replace("def ", "@pytest.mark.skip\ndef ")}, "skipped"),
        ({PATH: OLD + NEW.replace("():", "():\n    pytest.skip()")}, "skipped"),
        ({PATH: "pytestmark = pytest.mark.skip\n" + OLD + NEW}, "skipped"),
        ({PATH: OLD + NEW.replace("bob", "eve")}, None),
        ({PATH: OLD + NEW.replace("a_stranger_cannot", "other")}, None),
        ({PATH: OLD, "tests/test_b.py": NEW}, None),
    ],
)
def test_a_change_deletes_or_skips_a_test(notes, fix, files, how):
    notes.write(files)
    with open_project(notes.path) as after, at_revision(after, "HEAD") as before:
        assert dropped_tests(before, after, [GUARD]).get(GUARD) == how
