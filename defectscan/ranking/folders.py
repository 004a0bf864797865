"""Files, lines and expected fixed files, totalled by folder."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from defectscan.ranking.records import FolderTotal
from defectscan.records import SourceFile

ROOT = "."


def total_folders(risks: Iterable[tuple[SourceFile, float]]) -> list[FolderTotal]:
    """The most expected fixed files first. A folder always comes before those inside it."""
    held: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for file, risk in risks:
        for folder in _folders_above(file.path):
            held[folder].append((file.lines, risk))
    totals = [
        FolderTotal(path, len(files), sum(n for n, _ in files), sum(risk for _, risk in files))
        for path, files in held.items()
    ]
    return sorted(totals, key=lambda t: (-t.expected_fixed_files, t.path != ROOT, t.path))


def parent_of(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


def _folders_above(path: str) -> Iterator[str]:
    while path != ROOT:
        path = parent_of(path)
        yield path
