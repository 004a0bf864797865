"""Where each file and folder lies within the folder that holds it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import squarify

# A tile's edges run from 0 to this, across and down its folder.
SIDE = 10_000
# The page stretches a folder to the room that it has, and turns it if that is upright. Tiles that
# are square at this width, for a height of 1, stay nearly square in most rooms.
_WIDTH = 1.5
# squarify recurses once a row, and its time grows faster than the tiles do.
_MOST_AT_ONCE = 400

_Box = tuple[float, float, float, float]


class Tile(NamedTuple):
    # The index of a file, or for a folder the negative of its index.
    item: int
    left: int
    top: int
    right: int
    bottom: int


class Folder(NamedTuple):
    # Ends in `/`, unless it is the project's root.
    path: str
    tiles: list[Tile]


def lay_out_folders(files: Sequence[tuple[str, int]]) -> list[Folder]:
    """Takes paths with their lines. A folder comes after its parent, and the first holds all."""
    # An empty file keeps a speck, so that every file can be reached.
    sizes = {path: max(lines, 1) for path, lines in files}
    children: defaultdict[str, set[str]] = defaultdict(set)
    for path in sizes:
        while path and path not in children[parent := path[: path.rfind("/", 0, -1) + 1]]:
            children[parent].add(path)
            path = parent
    for path in sorted(children, key=len, reverse=True):
        sizes[path] = sum(sizes[child] for child in children[path])

    def innermost(path: str) -> str:
        """A chain of folders with nothing else in them, as Java has, is one folder."""
        while len(children[path]) == 1 and (only := min(children[path])).endswith("/"):
            path = only
        return path

    items = {path: index for index, (path, _) in enumerate(files)}
    paths = [innermost("")] if files else []
    folders = []
    for path in paths:
        inside = sorted(children[path], key=lambda child: (-sizes[child], child))
        for child in inside:
            if child.endswith("/"):
                items[child] = -len(paths)
                paths.append(innermost(child))
        boxes = _boxes([sizes[child] for child in inside], (0, 0, _WIDTH, 1))
        tiles = [_tile(items[child], box) for child, box in zip(inside, boxes, strict=True)]
        folders.append(Folder(path, tiles))
    return folders


def _boxes(sizes: Sequence[int], room: _Box) -> Iterator[_Box]:
    if len(sizes) <= _MOST_AT_ONCE:
        areas = squarify.normalize_sizes(sizes, *room[2:])
        for box in squarify.squarify(areas, *room):
            yield box["x"], box["y"], box["dx"], box["dy"]
        return
    step = max(_MOST_AT_ONCE, len(sizes) // _MOST_AT_ONCE + 1)
    groups = [sizes[start : start + step] for start in range(0, len(sizes), step)]
    for group, box in zip(groups, _boxes([sum(group) for group in groups], room), strict=True):
        yield from _boxes(group, box)


def _tile(item: int, box: _Box) -> Tile:
    x, y, width, height = box
    edges = (x / _WIDTH, y, (x + width) / _WIDTH, y + height)
    return Tile(item, *(round(edge * SIDE) for edge in edges))
