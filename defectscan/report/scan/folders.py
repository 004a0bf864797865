"""The folders of a scan as a short tree, for a reader."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from defectscan.ranking.folders import ROOT, parent_of
from defectscan.ranking.records import FolderTotal, Scan
from defectscan.wording import percent

# A folder with this share of the files of the one above it would only repeat that row.
_NEARLY_ALL = 0.95


class FolderRow(NamedTuple):
    total: FolderTotal
    depth: int
    # Its path from the row above it in the tree.
    name: str
    # Of the weight of the whole tree.
    share: float


def folder_tree(folders: Sequence[FolderTotal]) -> list[FolderRow]:
    """Each folder under its parent. A chain such as `src/main/java` takes one row."""
    if not folders:
        return []
    children: dict[str, list[FolderTotal]] = defaultdict(list)
    for folder in folders[1:]:
        children[parent_of(folder.path)].append(folder)

    def below(folder: FolderTotal, depth: int, above: str) -> Iterator[FolderRow]:
        while (inside := children[folder.path]) and inside[0].files == folder.files:
            folder = inside[0]
        share = folder.weight / folders[0].weight if folder.weight else 0
        yield FolderRow(folder, depth, folder.path.removeprefix(above), share)
        while inside and inside[0].files >= _NEARLY_ALL * folder.files and children[inside[0].path]:
            inside = sorted([*children[inside[0].path], *inside[1:]], key=lambda f: -f.weight)
        for child in inside:
            yield from below(child, depth + 1, "" if folder.path == ROOT else f"{folder.path}/")

    return list(below(folders[0], 0, ""))


def weightiest(tree: Sequence[FolderRow], top: int | None) -> list[FolderRow]:
    """Each level down counts half, so that packages come before the insides of the largest."""
    kept = set(sorted(tree, key=lambda row: -row.share / 2**row.depth)[:top])
    return [row for row in tree if row in kept]


def headings(scan: Scan) -> list[str]:
    return ["Expected", *(["Untested"] if scan.coverage else []), "Share", "Files", "Lines"]


def figures(row: FolderRow) -> tuple[str, ...]:
    total = row.total
    sums = (total.expected_fixed_files, total.untested_risk)
    return (
        *(f"{each:,.1f}" for each in sums if each is not None),
        percent(row.share),
        f"{total.files:,}",
        f"{total.lines:,}",
    )
