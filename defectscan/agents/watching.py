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
    lines: list[int]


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
        watches = (Watch(*fields) for fields in kept)
        lines = {n for w in watches if not is_told(Topic[w.topic], w.subject) for n in w.lines}
        return not lines or lines.isdisjoint(_edited_lines(self._earlier(path), content or b""))

    def _key(self, path: str) -> tuple[object, ...]:
        start = self._start
        return str(self._repository.root), start.commit, path, start.files.get(path, "committed")

    def _earlier(self, path: str) -> bytes:
        if path in self._start.files:
            return self._start.files[path] or b""
        return self._repository.run("cat-file", "blob", f"{self._start.commit}:{path}")


def _edited_lines(old: bytes, new: bytes) -> set[int]:
    """The lines of `old` that are changed or deleted, and the line on each side of every edit."""
    stretches = SequenceMatcher(None, old.splitlines(), new.splitlines()).get_opcodes()
    return {n for tag, a, b, _, _ in stretches if tag != "equal" for n in range(a, b + 2)}
