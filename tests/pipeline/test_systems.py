"""What differs on Windows and macOS, as far as any system can show it."""

import ntpath
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from defectscan.discovery import trees
from defectscan.errors import UserError
from defectscan.git import repository
from defectscan.pipeline import locate, project, scope


def windows(**changes):
    """Stands in for `os`, with Windows' rules for paths."""
    return SimpleNamespace(path=SimpleNamespace(**(vars(ntpath) | changes)))


def test_a_deep_folder_is_no_link_and_a_junction_is(monkeypatch):
    def realpath(path):
        on_disk = ntpath.normpath(path).replace("src", "Src")
        return on_disk.replace(r"C:\shop\junction", r"D:\elsewhere")

    monkeypatch.setattr(trees, "os", windows(realpath=realpath, islink=lambda _: False))
    tree = trees.WorkTree(r"C:\shop", None)
    paths = ["a.py", "src/a.py", "src/cart/tax/a.py", "junction/a.py", "junction/deep/a.py"]
    assert list(map(tree.is_link, paths)) == [False, False, False, True, True]


def test_a_drives_colon_does_not_start_a_functions_name(monkeypatch):
    monkeypatch.setattr(locate, "os", windows())
    assert locate.split_target(r"C:\gone.py:total", lambda _: False) == (
        Path(r"C:\gone.py"),
        "total",
    )
    assert locate.split_target(r"C:\gone.py", lambda _: False) == (Path(r"C:\gone.py"), None)


def test_paths_on_two_drives_are_refused(monkeypatch):
    monkeypatch.setattr(scope, "os", windows(exists=lambda _: True))
    paths = [Path(r"C:\a.py"), Path(r"D:\b.py")]
    with pytest.raises(UserError, match="different drives"), scope.open_scope(paths):
        pass


def test_a_typed_path_gets_the_spelling_that_git_knows(repo, monkeypatch):
    repo.commit("Start", {"src/Cart.py": "", "src/caf\u00e9.py": ""})
    monkeypatch.setattr(project, "sys", SimpleNamespace(platform="darwin"))
    typed = ["SRC/cart.py", "Src", "src/cafe\u0301.py", "src/new.py"]
    with project.open_project(repo.path) as opened:
        found = [opened.relative(repo.path / path) for path in typed]
    assert found == ["src/Cart.py", "src", "src/caf\u00e9.py", "src/new.py"]


def test_git_is_taken_from_the_path_and_never_from_the_scanned_folder(folder, monkeypatch):
    folder.write({"git.exe": "", "tools/git.exe": ""})
    monkeypatch.chdir(folder.path)
    monkeypatch.setenv("PATH", os.pathsep.join([".", str(folder.path / "tools")]))
    monkeypatch.setattr(repository, "sys", SimpleNamespace(platform="win32"))
    assert repository._program() == str(folder.path / "tools/git.exe")


@pytest.mark.skipif(sys.getfilesystemencoding() != "utf-8", reason="needs names in UTF-8")
def test_a_name_in_another_encoding_comes_back_as_it_was():
    assert repository.from_git(b"caf\xe9/gr\xc3\xb6\xc3\x9fe") == "caf\udce9/größe"
    assert repository.for_git("caf\udce9") == b"caf\xe9"
