"""All that a project says about which of its commits are fixes, beside the commits themselves."""

import hashlib
import re
from typing import TYPE_CHECKING

from defectscan.discovery.trees import Tree
from defectscan.errors import UnmeasurableError
from defectscan.pipeline.project import Project
from defectscan.pipeline.survey import script_languages
from defectscan.storage import TICKETS_FILE

if TYPE_CHECKING:
    from defectscan.history.fixes.tickets import Tickets

# Raise it with any change to what is decided, so that no cache holds the old answers.
_VERSION = 10
_IGNORE_FILE = ".git-blame-ignore-revs"
_COMMIT_ID = re.compile(rb"(?m)^[ \t]*([0-9a-f]{40,64})\b")


class FixSettings:
    """A scan's options play no part here, so they cannot change what counts as a fix."""

    def __init__(self, project: Project, tickets: "Tickets | None" = None) -> None:
        """`tickets` stand in for those that the project stores. `stamp` does not cover them."""
        # Today's tickets hold for every commit, as today's configuration does.
        self.stored_tickets = project.work_tree.read_project_file(TICKETS_FILE) or b""
        self.tickets = tickets
        self.pattern = project.config.fix_pattern
        self.scripts = script_languages(project, project.tree.paths)
        self.ignored = _ignored_commits(project.tree)
        self.homes: list[str] = []
        if self.stored_tickets or tickets:
            # Imported here, since a scan that the cache answers reads no message.
            from defectscan.history.fixes.mentions import home_names

            self.homes = sorted(home_names(project.repository))
        settings = _VERSION, self.pattern, sorted(self.ignored), self.homes, self.scripts
        # For the key of a cache.
        self.stamp = hashlib.sha256(ascii(settings).encode() + self.stored_tickets).hexdigest()


def _ignored_commits(tree: Tree) -> frozenset[str]:
    """The commits that the project asks `git blame` to pass over."""
    try:
        listed = tree.read(_IGNORE_FILE, 1 << 24) if tree.has(_IGNORE_FILE) else b""
    except UnmeasurableError:
        return frozenset()
    return frozenset(found.decode() for found in _COMMIT_ID.findall(listed))
