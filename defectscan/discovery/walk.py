"""Listing a folder that git does not know, as git would."""

import os
import re
from contextlib import suppress
from pathlib import Path

import webencodings
from pathspec import GitIgnoreSpec

from defectscan.records import Omission

_VERSION_CONTROL = {".git", ".hg", ".svn"}

# The `.gitignore` files above a path, innermost first, each with its folder.
_Ignores = tuple[tuple[str, GitIgnoreSpec], ...]


def walk(root: Path) -> tuple[list[str], list[Omission]]:
    """The files that no `.gitignore` names, and the folders that could not be listed."""
    paths, unlisted = [], []
    pending: list[tuple[str, _Ignores]] = [("", ())]
    while pending:
        folder, ignores = pending.pop()
        try:
            entries = list(os.scandir(root / folder))
            if any(e.name == ".gitignore" and e.is_file(follow_symlinks=False) for e in entries):
                ignores = ((folder, _read_ignores(root / folder / ".gitignore")), *ignores)
        except OSError as error:
            unlisted.append(Omission(folder or "./", str(error.strerror).lower()))
            continue
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            path = folder + entry.name + ("/" if is_folder else "")
            if entry.name in _VERSION_CONTROL or _is_ignored(path, ignores):
                continue
            if is_folder:
                pending.append((path, ignores))
            else:
                paths.append(path)
    return sorted(paths), sorted(unlisted)


def lenient_patterns(lines: list[str]) -> GitIgnoreSpec:
    """Patterns from one of git's own files, where a broken one matches nothing."""
    patterns = []
    for line in lines:
        with suppress(ValueError, re.error):
            patterns += GitIgnoreSpec.from_lines([line], backend="simple").patterns
    return GitIgnoreSpec(patterns, backend="simple")


def _read_ignores(path: Path) -> GitIgnoreSpec:
    return lenient_patterns(webencodings.decode(path.read_bytes(), "utf-8")[0].splitlines())


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    for folder, patterns in ignores:
        verdict = patterns.check_file(path.removeprefix(folder)).include
        if verdict is not None:
            return verdict
    return False
