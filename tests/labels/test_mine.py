import pytest

LABELS = ".defectscan/labels.csv"


def source(**bodies):
    return "\n".join(f"def {name}(x):\n    return {body}\n" for name, body in bodies.items())


@pytest.fixture
def mended(repo):
    """`parse` was fixed, `grown` changed in a feature, and `still` lay untouched."""
    repo.commit("Start", {"a.py": source(parse="x", grown="x + 1", still="x + 2")}, day=0)
    repo.commit("Add an option", {"a.py": source(parse="x", grown="x + 3", still="x + 2")}, day=700)
    fixed = "import os\n" + source(parse="os.sep", grown="x + 3", still="x + 2  # A comment.")
    repo.commit("Fix a crash", {"a.py": fixed, "tests/test_a.py": source(test="1")}, day=800)
    return repo


def labels(repo):
    listed = repo.run("label", "list", "--format", "json").json["labels"]
    return [(each["function"], each["label"], each["source"], each["unused"]) for each in listed]


def test_a_fixed_function_is_defective_as_it_was_and_an_untouched_one_is_clean(mended):
    assert "Read 1 fix," in mended.run("label", "mine").out
    before, head = mended.git("rev-parse", "HEAD~1", "HEAD").split()
    assert [
        row.rpartition(",")[0] for row in (mended.path / LABELS).read_text().splitlines()[1:]
    ] == [
        f"a.py,parse,defective,{before},mined",
        f"a.py,still,clean,{head},mined",
    ]


def test_a_fix_to_a_script_without_a_suffix_is_mined(repo):
    script = "#!/usr/bin/env python3\ndef pay(x):\n    return x > 1\n"
    repo.commit("Start", {"bin/pay": script})
    repo.commit("Fix the bound", {"bin/pay": script.replace(">", ">=")})
    repo.run("label", "mine")
    assert "bin/pay,pay,defective" in (repo.path / LABELS).read_text()


def test_mining_again_changes_nothing_also_once_the_labels_are_committed(mended):
    mended.run("label", "mine")
    text = (mended.path / LABELS).read_bytes()
    assert "nothing new" in mended.run("label", "mine").out
    mended.commit("Add labels")
    mended.run("label", "mine")
    assert (mended.path / LABELS).read_bytes() == text


def test_mining_leaves_what_a_user_has_labelled(mended):
    mended.run("label", "add", "a.py:parse", "clean", "--rev", "HEAD~2")
    mended.run("label", "mine")
    assert labels(mended) == [("parse", "clean", "user", None)]


def test_a_later_fix_overrules_a_mined_clean_label(mended):
    mended.run("label", "mine")
    mended.commit("Add labels")
    text = (mended.path / "a.py").read_text()
    mended.commit("Fix an overflow", {"a.py": text.replace("x + 2", "x + 9")})
    mended.run("label", "mine")
    assert labels(mended)[1:] == [
        ("still", "clean", "mined", "Line 4 labels the same code."),
        ("still", "defective", "mined", None),
    ]


def test_a_renamed_file_keeps_its_untouched_functions(mended):
    mended.git("mv", "a.py", "b.py")
    mended.commit("Move")
    mended.run("label", "mine")
    assert "b.py,still,clean" in (mended.path / LABELS).read_text()


def test_mined_labels_can_be_removed_alone(mended):
    mended.run("label", "mine")
    mended.run("label", "add", "a.py:grown", "clean")
    assert mended.run("label", "remove", "--mined").out == "Removed 2 labels.\n"
    assert labels(mended) == [("grown", "clean", "user", None)]


def test_a_sweeping_fix_and_excluded_files_give_no_label(repo):
    repo.write({".defectscan/config.toml": 'exclude = ["old/"]\n'})
    for subject, body in (("Start", "x"), ("Fix every call", "-x")):
        repo.commit(subject, {"a.py": source(**dict.fromkeys("abcdef", body))})
    for subject, body in (("Add", "x"), ("Fix the sign", "-x")):
        repo.commit(subject, {"old/b.py": source(f=body)})
    assert repo.run("label", "mine").out == "Read 2 fixes, and found nothing new to label.\n"


def test_a_history_of_days_gives_no_clean_label(repo):
    repo.commit("Start", {"a.py": source(f="x", g="1")})
    repo.commit("Fix the sign", {"a.py": source(f="-x", g="1")})
    assert "history is too short" in repo.run("label", "mine").out
    assert labels(repo) == [("f", "defective", "mined", None)]


def test_with_no_fix_it_points_to_the_pattern_which_then_decides(repo):
    repo.commit("Anfang", {"a.py": source(f="x")})
    repo.commit("Fehler behoben", {"a.py": source(f="-x")})
    assert "'fix-pattern'" in repo.run("label", "mine").out
    assert not (repo.path / LABELS).exists()
    repo.write({".defectscan/config.toml": 'fix-pattern = "behoben"\n'})
    assert "1 defective" in repo.run("label", "mine").out


def test_a_shallow_clone_says_so_and_uses_the_labels_of_commits_that_it_lacks(mended, clone):
    mended.run("label", "mine")
    mended.commit("Add labels")
    shallow = clone(mended, "--depth=1")
    assert "History is cut short" in shallow.run("label", "mine").err
    assert [label[3] for label in labels(shallow)] == [None, None]


def test_a_partial_clone_counts_the_fixes_that_it_cannot_read(mended, clone):
    mended.git("config", "uploadpack.allowFilter", "true")
    outcome = clone(mended, "--filter=blob:none").run("label", "mine")
    assert (outcome.code, "this clone lacks" in outcome.err) == (0, True)


def test_mining_needs_commits(repo, folder):
    assert "has no commit yet" in repo.run("label", "mine").err
    assert "needs a git repository" in folder.run("label", "mine").err


def test_mining_after_a_rename_labels_no_code_twice(mended):
    mended.run("label", "mine")
    mended.git("mv", "a.py", "b.py")
    mended.commit("Rename")
    edited = (mended.path / "b.py").read_text() + "\n\ndef more(x):\n    return x\n"
    mended.commit("Add more", {"b.py": edited})
    mended.commit("Fix a crash", {"b.py": edited[:-1] + " + 1\n"})
    mended.run("label", "mine")
    assert [label[3] for label in labels(mended)] == [None] * 3
