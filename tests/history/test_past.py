"""History as `scan` reads it from real repositories, sound and odd."""

import pytest

import defectscan.history.changed_files
from tests.conftest import Repo
from tests.samples import by_path, edit, function, risks, twins


@pytest.fixture
def fixed(repo):
    """`a.py` has had three fixes, and its twin `b.py` none."""
    repo.commit("Start", twins("a.py", "b.py"))
    for day in (100, 200, 300):
        edit(repo, "Fix a crash", "a.py", day=day)
    return repo


def report(repo):
    outcome = repo.run("scan", "--format", "json")
    assert outcome.code == 0, outcome.err
    return outcome.json


def test_fixes_raise_a_file_above_its_twin_and_are_given_as_the_reason(fixed):
    first, second = report(fixed)["files"]
    assert (first["path"], first["fixes"], second["fixes"]) == ("a.py", 3, 0)
    assert first["risk"] > second["risk"]
    assert "fixed 3 times in the last year" in first["reasons"]


def test_without_history_twins_tie_and_the_report_says_so(fixed, folder):
    folder.write({name: (fixed.path / name).read_text() for name in ("a.py", "b.py")})
    without = risks(fixed, "--no-history")
    assert without["a.py"] == without["b.py"]
    assert without == risks(folder)
    assert "rest on the code alone" in folder.run("scan").out


def test_an_old_fix_counts_for_less_than_a_new_one(repo):
    repo.commit("Start", twins("a.py", "b.py"))
    edit(repo, "Fix a crash", "a.py", day=10)
    edit(repo, "Fix a crash", "b.py", day=1000)
    files = by_path(repo)
    assert files["b.py"]["risk"] > files["a.py"]["risk"]
    assert (files["a.py"]["fixes"], files["b.py"]["fixes"]) == (0, 1)


def test_history_follows_a_rename_staged_or_committed(fixed):
    before = risks(fixed)["a.py"]
    fixed.git("mv", "a.py", "c.py")
    assert risks(fixed)["c.py"] == before
    edit(fixed, "Rename, with an edit", "c.py")
    assert by_path(fixed)["c.py"]["fixes"] == 3


def test_a_new_file_under_a_renamed_ones_name_starts_afresh(fixed):
    fixed.git("mv", "a.py", "c.py")
    fixed.commit("Rename")
    fixed.commit("Add", {"a.py": function("other", 9)})
    files = by_path(fixed)
    assert (files["a.py"]["fixes"], files["c.py"]["fixes"]) == (0, 3)


def test_a_fix_that_was_picked_and_then_merged_counts_once(repo):
    repo.commit("Start", twins("a.py", "b.py"))
    repo.git("switch", "--quiet", "--create", "topic")
    edit(repo, "Fix a crash", "a.py")
    text = (repo.path / "a.py").read_text()
    repo.git("switch", "--quiet", "main")
    repo.commit("Fix a crash", {"a.py": text})
    repo.git("merge", "--quiet", "--no-commit", "topic")
    repo.commit("Merge the fix")
    assert by_path(repo)["a.py"]["fixes"] == 1


def test_bots_and_ignored_commits_raise_no_risk(repo):
    repo.commit("Start", twins("a.py", "b.py", "c.py"))
    edit(repo, "Update", "a.py", author="renovate[bot]")
    ignored = edit(repo, "Fix the wrong indents", "b.py")
    repo.commit("Ignore that", {".git-blame-ignore-revs": f"# Layout\n{ignored}\n"})
    assert len(set(risks(repo).values())) == 1


def test_a_later_scan_asks_git_only_for_the_new_commits(fixed, monkeypatch):
    risks(fixed)
    new, asked, real = (
        edit(fixed, "Fix it", "b.py"),
        [],
        defectscan.history.changed_files.read_changes,
    )

    def watched(repository, commits):
        asked.extend(commit.id for commit in commits)
        return real(repository, commits)

    monkeypatch.setattr(defectscan.history.changed_files, "read_changes", watched)
    cached = risks(fixed)
    assert asked == [new]
    assert cached == risks(fixed, "--no-cache")


def test_a_commit_is_not_traced_again_after_a_scan_of_its_clean_work_tree(fixed, monkeypatch):
    expected = by_path(fixed)
    fixed.write({"b.py": function("other")})
    monkeypatch.delattr("defectscan.history.trace_cache.Tracer")
    assert by_path(fixed, "--rev", "HEAD") == expected


def test_a_scan_of_uncommitted_edits_is_not_taken_for_their_commit(fixed):
    expected = by_path(fixed, "--no-cache")
    fixed.write({"c.py": (fixed.path / "a.py").read_text(), "a.py": None})
    assert by_path(fixed)["c.py"]["fixes"] == 3
    assert by_path(fixed, "--rev", "HEAD") == expected


def test_a_past_revision_gets_the_same_risks_with_or_without_its_future(fixed, clone):
    past = clone(fixed)
    then = fixed.git("rev-parse", "HEAD")
    fixed.git("mv", "b.py", "c.py")
    for day in range(400, 900, 100):
        edit(fixed, "Fix a leak", "c.py", day=day)
    fixed.run("label", "add", "a.py", "clean")
    assert fixed.run("train").code == 0
    fixed.commit("Train", {".git-blame-ignore-revs": then, ".gitattributes": "* linguist-vendored"})
    fixed.write({"a.py": "not committed = 1\n"})
    status = fixed.git("status", "--porcelain")
    assert by_path(fixed, "--rev", then, "--no-cache") == by_path(past, "--no-cache")
    assert by_path(fixed, "--rev", then, "--train") == by_path(past, "--train")
    assert fixed.git("status", "--porcelain") == status


@pytest.mark.parametrize("revision", ["nowhere", "--all", "HEAD:a.py", ""])
def test_an_unknown_revision_is_refused(fixed, revision):
    outcome = fixed.run("scan", f"--rev={revision}")
    assert (outcome.code, outcome.out) == (2, "")
    assert f"'{revision}'" in outcome.err


def test_no_commit_and_one_commit_fall_back_on_the_code(repo):
    repo.write(twins("a.py"))
    assert "no commit yet" in report(repo)["notes"][0]
    repo.commit("Start")
    found = report(repo)
    assert (found["calibration"], found["history"]) == ("code-only", None)
    assert "One commit" in found["notes"][0]


def test_with_no_matching_commit_it_says_so_and_still_uses_the_commits(repo):
    repo.commit("Start", twins("a.py", "b.py"))
    for day in range(100, 500, 100):
        edit(repo, "Fehler behoben", "b.py", day=day)
    found = report(repo)
    assert "0 of 5 commits" in found["notes"][0]
    assert found["files"][0]["path"] == "b.py"
    assert found["files"][0]["risk"] > 0.02


def test_a_shallow_clones_boundary_is_no_commit_to_every_file(fixed, clone):
    shallow = clone(fixed, "--depth=3")
    assert "History is cut short" in report(shallow)["notes"][0]
    files = by_path(shallow)
    assert (files["a.py"]["fixes"], files["b.py"]["commits"]) == (2, 0)
    shallow.git("fetch", "--quiet", "--unshallow")
    assert risks(shallow) == risks(fixed, "--no-cache")


@pytest.mark.parametrize(("lacking", "note"), [("blob:none", "lacks"), ("tree:0", "cut short")])
def test_a_partial_clone_is_ranked_and_fetches_nothing(fixed, clone, lacking, note):
    fixed.git("mv", "b.py", "c.py")
    edit(fixed, "Rename, with an edit", "c.py")
    edit(fixed, "Fix a crash", "a.py")
    fixed.git("config", "uploadpack.allowFilter", "true")
    partial = clone(fixed, f"--filter={lacking}")
    objects = partial.git("count-objects", "-v")
    found = report(partial)
    assert note in found["notes"][0]
    assert len(found["files"]) == 2
    assert partial.git("count-objects", "-v") == objects
    if lacking == "blob:none":
        assert found["files"][0]["fixes"] == 4


def test_a_linked_worktree_and_a_detached_head_have_the_same_history(fixed, tmp_path, capsys):
    fixed.git("worktree", "add", "--quiet", "--detach", tmp_path / "linked")
    assert by_path(Repo(tmp_path / "linked", capsys)) == by_path(fixed)


def test_a_submodule_is_another_repository(fixed, clone):
    inner = clone(fixed)
    fixed.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.path, "lib")
    fixed.commit("Add a submodule")
    assert set(risks(fixed)) == set(risks(fixed, "--rev", "HEAD")) == {"a.py", "b.py"}
    assert by_path(fixed, "lib")["a.py"]["fixes"] == 3


@pytest.mark.parametrize("day", [-15_000, 25_000])
def test_a_wrong_date_neither_ages_nor_refreshes_the_history(fixed, day):
    edit(fixed, "Tidy", "b.py", day=day)
    found = report(fixed)
    assert found["files"][0]["fixes"] == 3
    assert found["history"]["as_of"] == "2021-07-10"
    assert "out of order or in the future" in found["notes"][0]


def test_a_warm_cache_sees_an_ignored_commit_and_a_clone_cut_short(fixed, clone):
    copy = clone(fixed)
    assert by_path(copy) == by_path(copy) == by_path(copy, "--no-cache")
    copy.write({".git-blame-ignore-revs": copy.git("rev-parse", "HEAD")})
    assert by_path(copy)["a.py"]["fixes"] == 2
    copy.git("fetch", "--quiet", "--depth=2")
    assert by_path(copy)["a.py"]["fixes"] == 0


def test_a_sparse_checkout_says_that_it_ranks_a_part(fixed):
    fixed.commit("Add", {"lib/c.py": function("other")})
    fixed.git("sparse-checkout", "set", "src")
    assert "sparse checkout" in report(fixed)["notes"][0]
    assert len(risks(fixed, "--rev", "HEAD")) == 3
