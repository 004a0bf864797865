"""`defectscan agent hook`: one event in, and one answer out. Nothing here may hold up the agent.

Many edits are not of source, so this module imports next to nothing until it knows the file.
"""

import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from defectscan.agents.clients import CLIENTS
from defectscan.agents.events import Answer, Event, read_event, write_answer
from defectscan.metrics.languages import language_of_file

# The ten seconds that the manual promises include Python's start.
_DEADLINE_SECONDS = 9.5


def run_hook(client: str, deadline: float = _DEADLINE_SECONDS) -> int:
    """Gives the exit code, which is never 2: clients take that for "block"."""
    if client not in CLIENTS:
        print(f"defectscan: name the hook's client: {', '.join(CLIENTS)}.", file=sys.stderr)
        return 1
    try:
        event = read_event(client, sys.stdin.buffer.read() if sys.stdin else b"")
    except (ValueError, RecursionError, OSError) as error:
        _write(client, None, _could_not_judge(client, "", f"The event is malformed: {error}."))
        return 0
    if event and event.files:
        files = list(filter(_is_source, event.files))
        event = event._replace(files=files) if files else None
    if event is None:
        return 0

    from defectscan.agents.deadline import within
    from defectscan.agents.messages import STILL_READING, compose
    from defectscan.agents.turns import follow

    is_late = False
    try:
        answer = compose(client, event, within(deadline, partial(follow, client, event)))
    except Exception as error:
        is_late = isinstance(error, TimeoutError)
        cause = STILL_READING if is_late else f"The hook failed: {error!r}."
        answer = _could_not_judge(client, event.conversation, cause)
    _write(client, event, answer)
    if is_late:
        os._exit(0)
    return 0


def _is_source(path: Path) -> bool:
    def read_start() -> bytes:
        if not path.is_file():
            return b""
        with path.open("rb") as stream:
            return stream.read(256)

    try:
        language = language_of_file(path.name, read_start)
    except OSError:
        return False
    return language is not None and language.readable


def _could_not_judge(client: str, conversation: str, cause: str) -> Answer:
    from defectscan.agents.messages import tell_person

    return Answer(to_person=tell_person(client, conversation, [cause]))


def _write(client: str, event: Event | None, answer: Answer) -> None:
    output, complaint = write_answer(client, event, answer)
    for text, stream in ((output, sys.stdout), (complaint, sys.stderr)):
        if text:
            with suppress(OSError):
                print(text, file=stream, flush=True)
