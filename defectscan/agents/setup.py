"""Wiring defectscan into a project's files for one client, and taking it out again."""

import shutil
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from defectscan.agents import entries
from defectscan.agents.clients import CLIENTS
from defectscan.errors import UserError
from defectscan.git.repository import Repository
from defectscan.records import Progress
from defectscan.storage import write_atomically

NEEDS_EXTRA = (
    f"The server needs the extra 'mcp'. Run: {sys.executable} -m pip install 'defectscan[mcp]'"
)


class EditedFile(NamedTuple):
    name: str
    # Such as "the server". A file that holds both the server and the hooks has two parts.
    parts: list[str]
    is_deleted: bool


class _Edit(NamedTuple):
    name: str
    part: str
    apply: Callable[[str], str]


def set_up(root: Path, client: str) -> list[EditedFile]:
    server_file, hooks = CLIENTS[client].server_file, CLIENTS[client].hooks
    edits = [_Edit(server_file, "the server", lambda text: entries.add_server(text, client))]
    if hooks:
        edits.append(
            _Edit(hooks.file, "the hooks", lambda text: entries.add_hooks(text, client, hooks))
        )
    return _rewrite(root, edits)


def remove(root: Path, client: str) -> list[EditedFile]:
    server_file, hooks = CLIENTS[client].server_file, CLIENTS[client].hooks
    edits = [_Edit(server_file, "the server", lambda text: entries.remove_server(text, client))]
    if hooks:
        edits.append(_Edit(hooks.file, "the hooks", entries.remove_hooks))
    return _rewrite(root, edits)


def what_is_missing() -> Iterator[str]:
    """What would keep the client from running the entries on this machine."""
    if shutil.which("defectscan") is None:
        yield (
            "defectscan is not on your PATH, so the client will not find it. "
            f"Add {sysconfig.get_path('scripts')} to PATH before you start the client."
        )
    if find_spec("mcp") is None:
        yield NEEDS_EXTRA


def warm_cache(repository: Repository, progress: Progress) -> None:
    """Read the project now, so that the first edit and the first question need not wait."""
    from defectscan.analysis import Analysis
    from defectscan.history.reading import read_whole_history

    with Analysis(repository.root, progress=progress) as analysis:
        analysis.scan(top=1)
        # A scan follows the functions of a busy project for fewer years than the hook does.
        with analysis.asking() as workspace:
            project = workspace.project
            read_whole_history(project, workspace.state(project).survey.files, progress)


def _rewrite(root: Path, edits: list[_Edit]) -> list[EditedFile]:
    """Every edit is worked out before any is written, so one bad file leaves all unchanged."""
    texts: dict[str, str] = {}
    parts: dict[str, list[str]] = {}
    for name, part, apply in edits:
        try:
            old = texts[name] if name in texts else _read(root, name)
            texts[name] = apply(old)
        except (ValueError, RecursionError) as error:
            cause = "it is not UTF-8" if isinstance(error, UnicodeError) else error
            raise UserError(
                f"Cannot edit {name}: {cause}. No file was changed. Mend it, and run this again."
            ) from error
        if texts[name] != old:
            parts.setdefault(name, []).append(part)

    changes = []
    for name in parts:
        path = root / name
        is_deleted = not texts[name].strip() and not path.is_symlink()
        if is_deleted:
            path.unlink()
            # The client's folder goes too, if nothing else is in it.
            with suppress(OSError):
                path.parent.rmdir()
        else:
            empty = "{}\n" if path.suffix == ".json" else ""
            write_atomically(path.resolve(), (texts[name] or empty).encode())
        changes.append(EditedFile(name, parts[name], is_deleted))
    return changes


def _read(root: Path, name: str) -> str:
    path = root / name
    # A link in a cloned repository could lead to the person's own settings.
    if not path.resolve().is_relative_to(root):
        raise ValueError("it is a link that leads out of the project")
    return path.read_bytes().decode() if path.exists() else ""
