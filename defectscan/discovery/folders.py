"""What stands in a tree's folders. It is looked up only when a name leaves a doubt."""

from collections.abc import Callable, Sequence
from functools import cached_property

import webencodings

from defectscan.discovery.trees import Tree
from defectscan.errors import UnmeasurableError
from defectscan.metrics.languages import language_of
from defectscan.metrics.limits import MAX_BYTES

_SAMPLE_FILES = 20


class Folders:
    """A folder is written with its last `/`, and the root is ''."""

    def __init__(self, open_tree: Callable[[], Tree]) -> None:
        self._open_tree = open_tree

    @cached_property
    def _tree(self) -> Tree:
        return self._open_tree()

    def has(self, path: str) -> bool:
        return self._tree.has(path)

    def holds_any(self, folder: str, names: Sequence[str]) -> bool:
        return any(self.has(folder + name) for name in names)

    def below(self, folder: str) -> list[str]:
        return self._tree.below(folder)

    def text(self, path: str) -> str | None:
        """None if the tree lacks the file, or it cannot be read."""
        try:
            if self.has(path):
                return str(webencodings.decode(self._tree.read(path, MAX_BYTES), "utf-8")[0])
        except UnmeasurableError:
            pass
        return None


def sample_source(paths: Sequence[str]) -> list[str]:
    """A few of the source files among `paths`, evenly spread."""
    source = [path for path in paths if language_of(path) and not path.endswith("/__init__.py")]
    return source[:: len(source) // _SAMPLE_FILES + 1]


def folders_down_to(folder: str) -> list[tuple[str, str]]:
    """Each folder on the way from the root, as its parent and its own name."""
    steps, parent = [], ""
    for name in folder.split("/")[:-1]:
        steps.append((parent, name))
        parent += f"{name}/"
    return steps
