"""Reading one report, and finding the project's file for each of its entries."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from defectscan.coverage import go
from defectscan.coverage.matching import Matches, PathIndex, Prefix, match, spellings
from defectscan.coverage.reported import ReportedFile
from defectscan.coverage.reports import read_reported
from defectscan.errors import UnmeasurableError, UserError
from defectscan.metrics.limits import MAX_BYTES
from defectscan.pipeline.project import Project

_PACKAGE = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*package[ \t]+(?!object\b)([\w.`]+)")


class PlacedReport(NamedTuple):
    # What notes call it. They go into pages that are passed on, so it is never an absolute path.
    title: str
    # By the project's path. A report that was merged from several machines has several of a file.
    entries: dict[str, list[ReportedFile]]
    # The names that no file here answers to, and those that more than one could.
    absent: list[str]
    ambiguous: list[str]


@dataclass
class _Module:
    """The entries of one module. Lines are kept only of those that a file here may answer to."""

    entries: dict[str, ReportedFile | None] = field(default_factory=dict)
    names: dict[str, list[str]] = field(default_factory=dict)
    folders: Counter[str] = field(default_factory=Counter)

    def add(self, entry: ReportedFile, index: PathIndex) -> None:
        if entry.name not in self.entries:
            spelled = list(map(index.in_our_case, spellings(entry.name, entry.roots)))
            self.folders.update(map(posixpath.dirname, spelled))
            self.entries[entry.name] = None
            if index.namesakes(spelled[0]):
                self.entries[entry.name], self.names[entry.name] = entry, spelled
        elif earlier := self.entries[entry.name]:
            earlier.absorb(entry)


def index_paths(project: Project) -> PathIndex:
    """All of the tree, so that a test or a left-out file is never taken for its namesake."""
    places = [(project.root.as_posix().rstrip("/"), ""), *go.modules(project.tree)]
    known = [Prefix(f"{theirs}/", f"{ours}/" if ours else "") for theirs, ours in places]
    return PathIndex(project.tree.paths, known)


def place_report(path: Path, project: Project, index: PathIndex) -> PlacedReport:
    modules: dict[str, _Module] = defaultdict(_Module)
    for entry in read_reported(path):
        modules[entry.module].add(entry, index)
    place = ""
    with suppress(UserError):
        place = project.relative(path)
    report = PlacedReport(place or path.name, defaultdict(list), [], [])
    for title, module in modules.items():
        # The report of several modules lies in none of them.
        matches = _match(module, project, index, index.folder_of_module(title) if title else place)
        placed = set(matches.ambiguous)
        for file, entry in _without_namesakes(module, matches):
            report.entries[file].append(entry)
            placed.add(entry.name)
        report.ambiguous.extend(matches.ambiguous)
        report.absent.extend(name for name in module.entries if name not in placed)
    return report


def _match(module: _Module, project: Project, index: PathIndex, place: str) -> Matches:
    packaged = {
        name: [path for path in index.namesakes(name) if _may_declare(project, path, name)]
        for name, entry in module.entries.items()
        if entry and entry.is_packaged
    }
    matches = match(module.names, packaged, module.folders, index, place)
    if matches.paths or matches.ambiguous:
        return matches
    # A container may mount the source under any name, so the roots may say nothing of it.
    bare = {name: list(map(index.in_our_case, spellings(name))) for name in module.names}
    return match(bare, packaged, module.folders, index, place)


def _may_declare(project: Project, path: str, name: str) -> bool:
    """Whether a file is in the package that `name` starts with. Kotlin's folders need not say."""
    if "/" in name and f"/{path}".endswith(f"/{name}"):
        return True
    try:
        # Scala may name a package in several steps.
        steps = _PACKAGE.findall(project.tree.read(path, MAX_BYTES))
    except UnmeasurableError:
        return False
    return b"/".join(steps).decode().replace("`", "").replace(".", "/") == posixpath.dirname(name)


def _without_namesakes(module: _Module, matches: Matches) -> Iterator[tuple[str, ReportedFile]]:
    """Each matched entry with its file, unless another entry has a better claim to that file."""
    claims = defaultdict(list)
    for name, path in matches.paths.items():
        if entry := module.entries[name]:
            claims[path].append(entry)
    for path, entries in claims.items():
        best, *others = sorted(entries, key=lambda e: matches.strengths[e.name], reverse=True)
        is_known, votes = matches.strengths[best.name]
        rivals = [e for e in others if module.names[e.name] != module.names[best.name]]
        # The same file from another machine has the same lines, and as many files beside it.
        strangers = {
            entry.name: matches.strengths[entry.name]
            for entry in rivals
            if not _same_lines(entry.lines, best.lines)
            or 2 * matches.strengths[entry.name][1] <= votes
        }
        if (is_known, votes) in strangers.values():
            matches.ambiguous.extend(entry.name for entry in entries)
        else:
            yield from ((path, entry) for entry in entries if entry.name not in strangers)


def _same_lines(lines: Sequence[int], others: Sequence[int]) -> bool:
    """Or nearly the same, since another compiler or platform lists a few that this one does not."""
    return 10 * len({*lines} ^ {*others}) <= len({*lines, *others})
