"""The commits that a project asks git to pass over."""

import re

from defectscan.discovery.trees import Tree
from defectscan.errors import UnmeasurableError

_IGNORE_FILE = ".git-blame-ignore-revs"
_COMMIT_ID = re.compile(rb"(?m)^[ \t]*([0-9a-f]{40,64})\b")


def ignored_commits(tree: Tree) -> frozenset[str]:
    try:
        listed = tree.read(_IGNORE_FILE, 1 << 24) if tree.has(_IGNORE_FILE) else b""
    except UnmeasurableError:
        return frozenset()
    return frozenset(found.decode() for found in _COMMIT_ID.findall(listed))
