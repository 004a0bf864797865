"""Which lines each fix held, at every commit of a repository's first-parent line.

`review` asks history for this, one change at a time. To ask for thousands of changes would take
hours, so this goes through git's patches once, from the oldest to the newest.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from defectscan.git.log import Change, Commit, read_commits
from defectscan.git.repository import Repository
from defectscan.history.log import CodePaths
from defectscan.history.reading import read_history
from defectscan.pipeline.project import Project

_FILE = re.compile(rb"(?m)^diff --git ")
_HEAD = re.compile(
    rb"(?m)^index (\w+)\.\.(\w+).*\n--- (?:a/)?([^\t\n]*)\t?\n\+\+\+ (?:b/)?([^\t\n]*)"
)
_RENAME = re.compile(rb"(?m)^rename from (.*)\nrename to (.*)")
_HUNK = re.compile(rb"(?m)^@@ -(\d+)(?:,(\d+))? .*\n((?:[-+\\].*\n)*)")
# A shorter line that is deleted here and added there is the same by chance.
_SHORTEST_MOVED = 12

# The fixes that hold a line, each with whether it wrote that very line.
Marks = tuple[tuple[str, bool], ...]


class Case(NamedTuple):
    commit: Commit
    changes: list[Change]
    # By fix and path: the base's lines that it wrote, and all that stand where it changed code.
    fixes: dict[str, dict[str, tuple[list[int], list[int]]]]


class _Hunk(NamedTuple):
    start: int
    old: list[bytes]
    new: list[bytes]


def sweep(project: Project) -> tuple[list[Case], dict[str, Commit]]:
    """Every commit of the last eight years, oldest first, and the fixes by their ids."""
    history = read_history(project, [])
    leads = {edit.commit.id: edit.lead for edit in history.edits if edit.is_fix}
    commits = {commit.id: commit for commit in read_commits(project.repository, "HEAD")}
    line = read_commits(project.repository, "HEAD", "--first-parent")[::-1]
    brought = _brought_in(line, commits)
    line = [commit for commit in line if commit.time > history.start and commit.parents]
    follows, files, cases = CodePaths(project).follows, defaultdict(list), []
    for commit, patch in _patches(project.repository, line):
        fixes = sorted({leads[id_].id for id_ in brought[commit.id] if id_ in leads})
        edits = [(c, hunks) for c, hunks in _read(patch) if follows(c.path) or follows(c.old_path)]
        cases.append(Case(commit, [change for change, _ in edits], _touched(edits, files)))
        _apply(edits, files, fixes)
    return cases, {lead.id: lead for lead in leads.values()}


def _brought_in(line: Sequence[Commit], commits: Mapping[str, Commit]) -> dict[str, list[str]]:
    brought, seen = defaultdict(list), set()
    for commit in line:
        pending = [commit.id]
        while pending:
            if (id_ := pending.pop()) not in seen:
                seen.add(id_)
                brought[commit.id].append(id_)
                pending += commits[id_].parents
    return brought


def _patches(repository: Repository, line: Sequence[Commit]) -> Iterator[tuple[Commit, bytes]]:
    options = ("--stdin", "--always", "-r", "-p", "-U0", "-M", "--full-index")
    paths = sorted({f"*.{end}" for end in "py c h cc java go js ts rs rb php cs kt".split()})
    for start in range(0, len(line), 200):
        batch = line[start : start + 200]
        requests = "".join(f"{commit.id} {commit.parents[0]}\n" for commit in batch).encode()
        command = ("--no-literal-pathspecs", "diff-tree", *options, "--", *paths)
        patches = re.split(rb"(?m)^[0-9a-f]{40}\n", repository.run(*command, stdin=requests))
        yield from zip(batch, patches[1:], strict=True)


def _read(patch: bytes) -> Iterator[tuple[Change, list[_Hunk]]]:
    for part in _FILE.split(patch)[1:]:
        if head := _HEAD.search(part):
            old_blob, new_blob, old, new = (text.decode() for text in head.groups())
            status = "A" if old == "/dev/null" else "D" if new == "/dev/null" else "M"
            old, new = (new, new) if status == "A" else (old, old) if status == "D" else (old, new)
            hunks = [_hunk(*found) for found in _HUNK.findall(part)]
            yield Change(status, new, old, old_blob, new_blob), hunks
        elif renamed := _RENAME.search(part):
            yield Change("R", renamed[2].decode(), renamed[1].decode(), "", ""), []


def _hunk(first: bytes, size: bytes, body: bytes) -> _Hunk:
    lines = body.split(b"\n")
    old, new = ([line[1:].strip() for line in lines if line[:1] == sign] for sign in (b"-", b"+"))
    return _Hunk(int(first) - (size != b"0"), old, new)


def _touched(
    edits: Sequence[tuple[Change, list[_Hunk]]], files: Mapping[str, list[Marks]]
) -> dict[str, dict[str, tuple[list[int], list[int]]]]:
    """The fixes that have a line in a hunk or beside one, with all their lines in these files."""
    found = {
        fix: {}
        for change, hunks in edits
        for start, old, _ in hunks
        for marks in files[change.old_path][max(start - 2, 0) : start + len(old) + 2]
        for fix, _ in marks
    }
    for change, _ in edits:
        for number, marks in enumerate(files[change.old_path], 1):
            for fix, is_exact in marks:
                if fix in found:
                    wrote, hit = found[fix].setdefault(change.old_path, ([], []))
                    wrote += [number] * is_exact
                    hit.append(number)
    return found


def _apply(
    edits: Sequence[tuple[Change, list[_Hunk]]], files: dict[str, list[Marks]], fixes: Sequence[str]
) -> None:
    before = [files.pop(change.old_path, []) for change, _ in edits]
    moved = {}
    for (_, hunks), marks in zip(edits, before, strict=True):
        for start, old, _ in hunks:
            marks += [()] * (start + len(old) - len(marks))
            own = enumerate(old, start)
            moved |= {text: marks[at] for at, text in own if len(text) >= _SHORTEST_MOVED}
    written, near = (tuple((fix, is_exact) for fix in fixes) for is_exact in (True, False))
    for (change, hunks), marks in zip(edits, before, strict=True):
        for start, old, new in reversed(hunks):
            was = marks[start : start + len(old)]
            same = dict(zip(old, was, strict=True))
            replaced = [tuple((fix, False) for fix, _ in each) for each in was] or [()]
            marks[start : start + len(old)] = [
                same.get(text, moved.get(text, replaced[at * len(replaced) // len(new)] + written))
                for at, text in enumerate(new)
            ]
            if start and not new:
                marks[start - 1] += near
        files[change.path] = marks
