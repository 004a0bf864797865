"""What is remembered from one event of a conversation to the next, in the user's cache folder.

A conversation is a folder. Each fact in it is a file that is named by a hash, so hooks that run at
the same time need no lock. Each start is a file too. Only a start holds source text, so it is
deleted when the conversation ends, or once nobody has spoken in it for a day.
"""

import hashlib
import json
import shutil
import time
from base64 import b64decode, b64encode
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from defectscan.agents.own_work import TurnStart
from defectscan.cache import cache_folder
from defectscan.storage import write_atomically

_DAY = 86_400
_FACTS_DAYS = 30


class Conversation:
    def __init__(self, client: str, name: str) -> None:
        # Unfinished source is nobody else's to read.
        for folder in (cache_folder(), _conversations()):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder = _conversations() / digest(client, name)
        self._folder.mkdir(exist_ok=True)
        self.note("began")

    def begin_turn(self) -> None:
        (self._folder / digest("began")).touch()

    @property
    def turn_began(self) -> float:
        return (self._folder / digest("began")).stat().st_mtime

    def note_edit(self, file: Path, content: bytes | None) -> None:
        write_atomically(self._folder / _edit_name(file), digest(content).encode())

    def edited_by_others(self, root: Path, files: Mapping[str, bytes | None]) -> set[str]:
        """The files that only other conversations edited in this turn, and edited last."""
        began = self.turn_began
        active = [folder for folder in _conversations().iterdir() if _is_newer(folder, began)]
        found = set()
        for path, content in files.items():
            notes = (folder / _edit_name(root / path) for folder in active)
            edits = {note.parent: note.read_text() for note in notes if _is_newer(note, began)}
            if self._folder not in edits and digest(content) in edits.values():
                found.add(path)
        return found

    def note(self, *fact: object) -> bool:
        """Remember a fact, and say whether it is new."""
        try:
            (self._folder / digest(*fact)).touch(exist_ok=False)
        except FileExistsError:
            return False
        return True

    def knows(self, *fact: object) -> bool:
        return (self._folder / digest(*fact)).exists()

    def keep(self, key: object, value: object) -> None:
        """Remember a value that JSON can hold."""
        write_atomically(self._folder / digest("value", key), json.dumps(value).encode())

    def recall(self, key: object) -> Any:
        """The value that was kept, or None."""
        with suppress(FileNotFoundError, ValueError):
            return json.loads((self._folder / digest("value", key)).read_bytes())
        return None

    def starts(self) -> dict[Path, TurnStart]:
        """By the root of each work tree that the conversation has been in."""
        starts = {}
        for path in sorted(self._folder.glob("*.start")):
            with suppress(FileNotFoundError, ValueError):
                root, texts, fields = json.loads(path.read_bytes())
                files = {name: None if text is None else b64decode(text) for name, text in texts}
                starts[Path(root)] = TurnStart(**fields | {"files": files})
        return starts

    def save_start(self, root: Path, start: TurnStart) -> None:
        texts = [
            (name, None if content is None else b64encode(content).decode())
            for name, content in start.files.items()
        ]
        fields = [str(root), texts, start._replace(files={})._asdict()]
        write_atomically(self._folder / _start_name(root), json.dumps(fields).encode())

    def forget_starts(self) -> None:
        _delete(self._folder, "*.start")


def forget_old_conversations() -> None:
    for folder in _conversations().iterdir():
        with suppress(OSError):
            idle = time.time() - folder.stat().st_mtime
            if idle > _FACTS_DAYS * _DAY:
                shutil.rmtree(folder)
            elif idle > _DAY:
                # The second pattern finds a start whose writing was cut short.
                _delete(folder, "*.start")
                _delete(folder, "*.tmp")


def forget_work_tree(root: Path) -> None:
    """Delete every conversation's copy of this work tree's files."""
    _delete(_conversations(), f"*/{_start_name(root)}")


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _conversations() -> Path:
    return cache_folder() / "conversations"


def _start_name(root: Path) -> str:
    return f"{digest(str(root))}.start"


def _edit_name(file: Path) -> str:
    return digest("edit", str(file))


def _is_newer(path: Path, moment: float) -> bool:
    with suppress(FileNotFoundError):
        return path.stat().st_mtime >= moment
    return False


def _delete(folder: Path, pattern: str) -> None:
    for path in folder.glob(pattern):
        path.unlink(missing_ok=True)
