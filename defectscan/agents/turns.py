"""What the hook does at each moment of a conversation."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from defectscan.agents import own_work
from defectscan.agents.conversation import Conversation, forget_old_conversations
from defectscan.agents.deadline import alone_in
from defectscan.agents.events import Event
from defectscan.agents.messages import STILL_READING, Outcome, Topic, told
from defectscan.agents.own_work import TurnStart
from defectscan.agents.watching import Watcher
from defectscan.errors import UserError, describe_os_error
from defectscan.git.reflog import moves_since
from defectscan.git.repository import Repository, find_repository

if TYPE_CHECKING:
    from defectscan.agents.judging import WorkJudge

# How long to wait for another hook in the same work tree. The stop judges whatever an edit missed.
_EDIT_WAIT_SECONDS, _STOP_WAIT_SECONDS = 3, 9
_START_UNSEEN = (
    "It did not see this turn begin, so it cannot tell the agent's work from yours. "
    "It will from your next prompt on."
)


def follow(client: str, event: Event) -> Outcome:
    outcome = Outcome([], [])
    _attempt(outcome, lambda: _Turn(client, event, outcome).follow())
    return outcome


def _attempt(outcome: Outcome, work: Callable[[], None]) -> None:
    try:
        work()
    except TimeoutError:
        outcome.failures.append(STILL_READING)
    except UserError as error:
        outcome.failures.append(str(error))
    except OSError as error:
        outcome.failures.append(describe_os_error(error))
    except Exception as error:
        outcome.failures.append(f"This is a bug in defectscan. Please report it: {error!r}")


class _Turn:
    def __init__(self, client: str, event: Event, outcome: Outcome) -> None:
        self._event, self._outcome = event, outcome
        self._conversation = Conversation(client, event.conversation)
        self._starts = self._conversation.starts()

    def follow(self) -> None:
        event = self._event
        if event.moment not in ("edit", "stop"):
            # These starts are out of date now, and must not outlast a failure to renew them.
            self._conversation.forget_starts()
            self._conversation.begin_turn()
            forget_old_conversations()
        if event.moment == "close" or (event.moment == "stop" and self._is_second_try()):
            return
        act = {"edit": self._edit, "stop": self._stop}.get(event.moment, self._begin)
        places = event.files or [*event.folders, *self._starts]
        for repository in _repositories(places):
            _attempt(self._outcome, partial(act, repository))

    def _is_second_try(self) -> bool:
        """Cursor does not say so, but its count of the times that it sent the agent back grows."""
        earlier = self._conversation.recall("sent back") or 0
        if earlier != self._event.times_sent_back:
            self._conversation.keep("sent back", self._event.times_sent_back)
        return self._event.times_sent_back > earlier

    def _begin(self, repository: Repository) -> None:
        root = repository.root
        if start := self._starts.get(root):
            is_agents = partial(self._conversation.knows, "left", str(root))
            start = own_work.next_start(repository, start, is_agents)
        self._conversation.save_start(root, start or own_work.take_start(repository))

    def _edit(self, repository: Repository) -> None:
        root = repository.root
        files = (file.resolve() for file in self._event.files)
        paths = [file.relative_to(root).as_posix() for file in files if file.is_relative_to(root)]
        start = self._known_start(repository) or self._start_before_edit(repository, paths)
        changed = own_work.changed_files(repository, start, paths or None)
        self._note_left(root, changed)
        for path in changed.keys() & paths:
            self._conversation.note_edit(root / path, changed[path])
        brought = own_work.brought_commits(repository, start)
        watcher = Watcher(repository, start, self._conversation)
        if not brought and all(watcher.is_quiet(*each, self._is_told) for each in changed.items()):
            return
        with self._judge(repository, start, brought, _EDIT_WAIT_SECONDS) as judge:
            self._add(judge.after_edit(changed))
            watcher.keep(judge.watches)

    def _stop(self, repository: Repository) -> None:
        if (start := self._known_start(repository)) is None:
            if own_work.take_start(repository).files:
                raise UserError(_START_UNSEEN)
            return
        changed = own_work.changed_files(repository, start)
        for path in self._conversation.edited_by_others(repository.root, changed):
            del changed[path]
        self._note_left(repository.root, changed)
        if changed:
            brought = own_work.brought_commits(repository, start)
            with self._judge(repository, start, brought, _STOP_WAIT_SECONDS) as judge:
                self._add(judge.at_stop(changed))
        for branch in own_work.left_branches(repository, start):
            with self._judge(repository, start, branch.brought, _STOP_WAIT_SECONDS) as judge:
                self._add(judge.of_left_branch(branch))

    def _note_left(self, root: Path, changed: Mapping[str, bytes | None]) -> None:
        """Remember how the agent leaves each file, for the next prompt."""
        for path, content in changed.items():
            self._conversation.note("left", str(root), path, content)

    @contextmanager
    def _judge(
        self, repository: Repository, start: TurnStart, brought: list[str], wait: int
    ) -> "Iterator[WorkJudge]":
        # Imported here, since most events need no analysis.
        from defectscan.agents.judging import WorkJudge

        with (
            alone_in(repository.root, wait),
            WorkJudge(repository, start, brought, self._is_told) as judge,
        ):
            yield judge

    def _is_told(self, topic: Topic, subject: str) -> bool:
        return self._conversation.knows(*told(self._event, topic, subject))

    def _add(self, outcome: Outcome) -> None:
        self._outcome.notices.extend(outcome.notices)
        self._outcome.failures.extend(outcome.failures)

    def _known_start(self, repository: Repository) -> TurnStart | None:
        """In a worktree that was added during this turn, all work is the agent's."""
        root, link = repository.root, repository.root / ".git"
        is_new = link.is_file() and link.stat().st_mtime > self._conversation.turn_began
        if root not in self._starts and is_new and (moves := moves_since(repository, 0)):
            self._starts[root] = TurnStart(moves[-1].commit, 1, {}, [], [], [], [])
            self._conversation.save_start(root, self._starts[root])
        return self._starts.get(root)

    def _start_before_edit(self, repository: Repository, paths: Iterable[str]) -> TurnStart:
        """For a work tree that the agent enters by an edit, all else in it is the person's."""
        start = own_work.take_start(repository)
        for path in paths:
            start.files.pop(path, None)
            if self._event.original is not None:
                start.files[path] = self._event.original.encode(errors="replace")
        self._conversation.save_start(repository.root, start)
        return start


def _repositories(places: Iterable[Path]) -> list[Repository]:
    """Each repository that holds one of these files or folders. Some may have been deleted."""
    folders = (
        next(folder for folder in (place, *place.parents) if folder.is_dir())
        for place in map(Path.resolve, places)
    )
    return list(dict.fromkeys(filter(None, map(find_repository, dict.fromkeys(folders)))))
