"""What we read from real repositories."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from defectscan.errors import UnmeasurableError, UserError
from defectscan.git.log import read_changes, read_commits
from defectscan.git.objects import BlobReader, list_revision
from defectscan.git.repository import Repository, find_repository
from tests.conftest import DAY, START
from tests.gate.samples import PYTHON

LONG = PYTHON.function("long", 12)


def changes_of(repo):
    repository = Repository(repo.path)
    found = read_changes(repository, read_commits(repository, "HEAD"))
    return [[(c.status, c.old_path, c.path) for c in changes] for _, changes, _ in found]


def test_commits_come_newest_first_with_their_parents_dates_and_subjects(repo):
    first = repo.commit("Größe %s\nwraps\n\ncommit 1234", day=1, author="Tëster")
    second = repo.commit("commit " + "a" * 40, day=2)
    assert read_commits(Repository(repo.path), "HEAD") == [
        (
            second,
            (first,),
            START + 2 * DAY,
            "Tester <tester@example.invalid>",
            "commit " + "a" * 40,
            "",
        ),
        (
            first,
            (),
            START + DAY,
            "Tëster <tester@example.invalid>",
            "Größe %s wraps",
            "commit 1234\n",
        ),
    ]


def test_a_subject_in_a_legacy_encoding_is_converted(repo):
    repo.git("config", "i18n.commitEncoding", "latin1")
    repo.commit("Corrig\udce9")
    assert read_commits(Repository(repo.path), "HEAD")[0].subject == "Corrigé"


def test_changes_keep_odd_names_and_see_renames(repo):
    old, new = ":100644 a\n.py", "\udcff\t.py"
    repo.commit("Add", {old: LONG, "HEAD": ""})
    repo.commit("Nothing")
    repo.commit("Move", {old: None, new: LONG + "x = 1\n"})
    assert changes_of(repo) == [[("R", old, new)], [], [("A", old, old), ("A", "HEAD", "HEAD")]]


def test_a_submodule_is_no_file(repo):
    first = repo.commit("Start", {"a.py": LONG})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{first},lib.js")
    repo.git("commit", "--message", "Add a submodule")
    (repo.path / "lib.js").mkdir()
    assert changes_of(repo)[0] == []
    assert list(list_revision(Repository(repo.path), "HEAD")) == ["a.py"]
    assert repo.run("scan", "--format", "json").json["skipped"] == []


def test_blobs_are_read_on_after_one_that_is_missing_or_too_large(repo):
    repo.commit("Start", {"a": b"\0\r\n\n", "large": bytes(2 << 20)})
    repository = Repository(repo.path)
    entries = list_revision(repository, "HEAD")
    with closing(BlobReader(repository)) as blobs:
        for blob, words in [("1" * 40, "not in this clone"), (entries["large"].blob, "1 MiB")]:
            with pytest.raises(UnmeasurableError, match=words):
                blobs.read(blob, 1 << 20)
            assert blobs.read(entries["a"].blob, 10) == b"\0\r\n\n"


def test_two_threads_that_share_a_reader_each_get_their_own_blob(repo):
    contents = {"a": b"a\n" * 20_000, "b": b"b\n" * 30_000}
    repo.commit("Start", contents)
    repository = Repository(repo.path)
    entries, paths = list_revision(repository, "HEAD"), [*contents] * 100
    with ThreadPoolExecutor(2) as threads, closing(BlobReader(repository)) as blobs:
        read = threads.map(lambda path: blobs.read(entries[path].blob, 1 << 20), paths, timeout=60)
        assert list(read) == [contents[path] for path in paths]


def test_a_partial_clone_is_read_without_fetching(repo, clone):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.commit("Add", {"a.py": LONG})
    repo.commit("Move", {"a.py": None, "b.py": LONG + "x = 1\n"})
    partial = clone(repo, "--filter=blob:none")
    before = partial.git("count-objects", "-v")
    assert changes_of(partial)[0] == [("D", "a.py", "a.py"), ("A", "b.py", "b.py")]
    [skipped] = partial.run("metrics", "--rev", "HEAD~", "--format", "json").json["skipped"]
    assert skipped == {"path": "a.py", "reason": "its content is not in this clone"}
    assert partial.git("count-objects", "-v") == before


def test_a_reference_names_a_commit_and_is_never_an_option(repo):
    commit = repo.commit("Find me", {"a.py": ""})
    repo.git("tag", "--annotate", "--message", "One", "v1")
    repository = Repository(repo.path)
    assert {repository.commit(name) for name in ("v1", "main", commit[:8], ":/Find")} == {commit}
    for name in ("--output=x", "--all", "HEAD:a.py", "HEAD..main", "^HEAD", "", "a\nb", "HEAD~"):
        with pytest.raises(UserError, match="names no commit"):
            repository.commit(name)


def test_a_linked_worktree_is_a_repository_of_its_own(repo, folder):
    repo.commit("Start", {"src/a.py": LONG})
    repo.git("worktree", "add", "--quiet", "linked")
    assert find_repository(repo.path / "linked/src") == Repository(repo.path / "linked")
    assert find_repository(folder.path) is None


def test_sha256_repositories_work(repo, tmp_path, capsys):
    other = type(repo)(tmp_path / "other", capsys)
    other.git("init", "--quiet", "--object-format=sha256")
    other.commit("Start", {"a.py": LONG})
    other.commit("Fix it", {"a.py": LONG + "x = 1\n"})
    [file] = other.run("scan", "--rev", "HEAD", "--format", "json").json["files"]
    assert file["fixes"] == 1


def test_without_git_a_scan_goes_on_and_says_so(repo, folder, monkeypatch):
    repo.commit("Start", {"a.py": LONG})
    folder.write({"a.py": LONG})
    monkeypatch.setenv("PATH", str(folder.path))
    in_repo, in_folder = repo.run("scan", "-f", "csv"), folder.run("scan", "-f", "csv")
    assert (in_repo.code, in_repo.out, in_folder.err) == (0, in_folder.out, "")
    assert "git is not installed" in in_repo.err
    assert "git is not installed" in repo.run("check").err
