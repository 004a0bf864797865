"""Passing over an edit that comes near nothing which the agent has yet to hear of.

An agent edits one file many times, and loading the analysis is most of the hook's time. So the
first judging of a file notes the lines that matter, and later edits are first held against those.
The stop always judges in full.
"""

from collections.abc import Callable, Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from defectscan.agents.conversation import Conversation
from defectscan.agents.messages import Topic
from defectscan.agents.own_work import TurnStart
from defectscan.git.repository import Repository


class Watch(NamedTuple):
    """Lines of a file as the turn's start has it, and what an edit of them may call for."""

    topic: str
    subject: str
    # Changing one of these lines matters, and so does adding a line beside one of `gaps`.
    lines: list[int]
    gaps: list[int]


class Watcher:
    def __init__(
        self, repository: Repository, start: TurnStart, conversation: Conversation
    ) -> None:
        self._repository, self._start, self._conversation = repository, start, conversation

    def keep(self, watches: Mapping[str, Sequence[Watch]]) -> None:
        for path, own in watches.items():
            self._conversation.keep(self._key(path), own)

    def is_quiet(
        self, path: str, content: bytes | None, is_told: Callable[[Topic, str], bool]
    ) -> bool:
        """Whether it is known that there is nothing to say of the file, which now has `content`."""
        if (kept := self._conversation.recall(self._key(path))) is None:
            return False
        if not (watches := [Watch(*fields) for fields in kept]):
            return True
        changed, beside = _edited_lines(self._earlier(path), content or b"")
        return all(
            is_told(Topic[watch.topic], watch.subject)
            for watch in watches
            if changed.intersection(watch.lines) or beside.intersection(watch.gaps)
        )

    def _key(self, path: str) -> tuple[object, ...]:
        start = self._start
        return str(self._repository.root), start.commit, path, start.files.get(path, "committed")

    def _earlier(self, path: str) -> bytes:
        if path in self._start.files:
            return self._start.files[path] or b""
        return self._repository.run("cat-file", "blob", f"{self._start.commit}:{path}")


def _edited_lines(old: bytes, new: bytes) -> tuple[set[int], set[int]]:
    """The lines of `old` that are changed or deleted, and those that have new lines beside them."""
    changed: set[int] = set()
    beside: set[int] = set()
    for tag, a, b, _, _ in SequenceMatcher(None, old.splitlines(), new.splitlines()).get_opcodes():
        if tag == "insert":
            beside |= {a, a + 1}
        elif tag != "equal":
            changed.update(range(a + 1, b + 1))
    return changed, beside
