"""Files, lines and expected fixed files, totalled by folder."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from defectscan.ranking.records import FolderTotal, RankedFile
from defectscan.records import SourceFile

ROOT = "."


def total_folders(
    risks: Iterable[tuple[SourceFile | RankedFile, float]],
    untested: Mapping[str, float] | None = None,
) -> list[FolderTotal]:
    """The riskiest folder comes first. `untested` has each file's untested risk, by its path."""
    held: dict[str, list[tuple[SourceFile | RankedFile, float]]] = defaultdict(list)
    for file, risk in risks:
        for folder in _folders_above(file.path):
            held[folder].append((file, risk))
    totals = [
        FolderTotal(
            path=path,
            files=len(files),
            lines=sum(file.lines for file, _ in files),
            expected_fixed_files=sum(risk for _, risk in files),
            untested_risk=sum(untested[file.path] for file, _ in files) if untested else None,
        )
        for path, files in held.items()
    ]
    return sorted(totals, key=lambda total: (-total.weight, total.path != ROOT, total.path))


def parent_of(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


def _folders_above(path: str) -> Iterator[str]:
    while path != ROOT:
        path = parent_of(path)
        yield path
