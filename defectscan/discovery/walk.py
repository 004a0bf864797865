"""Listing a folder that git does not know, as git would."""

import os
import stat
import sys
from pathlib import Path
from typing import NamedTuple

import webencodings

from defectscan.discovery.patterns import GitPattern, git_pattern
from defectscan.records import Omission

_VERSION_CONTROL = {".git", ".hg", ".svn"}


class _Ignore(NamedTuple):
    folder: str
    pattern: GitPattern
    takes_back: bool


# The lines of the `.gitignore` files above a path. The first that matches decides.
_Ignores = tuple[_Ignore, ...]


def walk(root: Path) -> tuple[list[str], list[Omission]]:
    """The files that no `.gitignore` names, and the folders that could not be listed."""
    paths, unlisted = [], []
    pending: list[tuple[str, _Ignores]] = [("", ())]
    while pending:
        folder, ignores = pending.pop()
        try:
            entries = list(os.scandir(root / folder))
            if any(e.name == ".gitignore" and e.is_file(follow_symlinks=False) for e in entries):
                ignores = _read_ignores(root, folder) + ignores
        except OSError as error:
            unlisted.append(Omission(folder or "./", str(error.strerror).lower()))
            continue
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False) and not _is_junction(entry)
            path = folder + entry.name + ("/" if is_folder else "")
            if entry.name in _VERSION_CONTROL or _is_ignored(path, ignores):
                continue
            if is_folder:
                pending.append((path, ignores))
            else:
                paths.append(path)
    return sorted(paths), sorted(unlisted)


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Windows' other kind of link to a folder, which could lead the walk in a circle."""
    if sys.platform == "win32":
        return entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False


def _read_ignores(root: Path, folder: str) -> _Ignores:
    text, _ = webencodings.decode((root / folder / ".gitignore").read_bytes(), "utf-8")
    lines = (_trimmed(line) for line in reversed(text.split("\n")))
    return tuple(
        _Ignore(folder, pattern, line.startswith("!"))
        for line in lines
        if not line.startswith("#") and (pattern := git_pattern(line.removeprefix("!")))
    )


def _trimmed(line: str) -> str:
    """git drops the spaces at the end, but for one after a backslash."""
    trimmed = line.rstrip(" \r")
    return line[: len(trimmed) + 1] if trimmed.endswith("\\") else trimmed


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    for folder, pattern, takes_back in ignores:
        if pattern.matches(path.removeprefix(folder)):
            return not takes_back
    return False
