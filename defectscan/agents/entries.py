"""Our entries in the text of a client's files: adding them, and taking them out.

Each function takes a file's text and gives the new text. An entry that is there already is left as
it is, since the team may have adapted it. A file that cannot be understood raises ValueError.
"""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from defectscan.agents import json_text
from defectscan.agents.clients import CLIENTS, Hooks
from defectscan.agents.json_text import Place

_NAME = "defectscan"
_SERVER_TABLE = '[mcp_servers.defectscan]\ncommand = "defectscan"\nargs = ["mcp"]\n'
_OUR_TABLE = re.compile(r"""\s*\[\s*mcp_servers\s*\.\s*(["']?)defectscan\1\s*[.\]]""")
_OUR_COMMAND = re.compile(r"""defectscan(\.exe)?["']? +agent +hook\b""")
_JOINS_COMMANDS = re.compile(r"(?:&&|;|\|+|\n)(?![|\s]*(?:exit 0|true)?\s*$)")


def add_server(text: str, client: str) -> str:
    if client == "codex":
        return _add_server_table(text)
    key = CLIENTS[client].servers_key
    text, servers = _with_container(text, [key], dict)
    kind = {"type": "stdio"} if client == "vscode" else {}
    entry = {**kind, "command": "defectscan", "args": ["mcp"]}
    return text if _NAME in servers else json_text.insert(text, [key], _NAME, entry)


def remove_server(text: str, client: str) -> str:
    if client == "codex":
        return _remove_server_table(text)
    key = CLIENTS[client].servers_key
    _, servers = _with_container(text, [key], dict)
    return _delete(text, [key, _NAME]) if _NAME in servers else text


def add_hooks(text: str, client: str, hooks: Hooks) -> str:
    # For a teammate who lacks defectscan the shell exits 127, and an older defectscan exits 2.
    # Gemini CLI takes both for "block". `; exit 0` means the same in sh and in PowerShell.
    command = {"type": "command", "command": f"defectscan agent hook {client}; exit 0"}
    text, top = _with_container(text, [], dict)
    if client == "cursor" and "version" not in top:
        text = json_text.insert(text, [], "version", 1)
    for event, moment in hooks.events.items():
        text, listed = _with_container(text, ["hooks", event], list)
        if not any(_our_hooks(listed, ["hooks", event])):
            matcher = {"matcher": "|".join(hooks.edit_tools)} if moment == "edit" else {}
            entry = command | matcher if client == "cursor" else matcher | {"hooks": [command]}
            text = json_text.insert(text, ["hooks", event], None, entry)
    return text


def remove_hooks(text: str) -> str:
    original = text
    while found := next(_our_hooks(_with_container(text, ["hooks"], dict)[1], ["hooks"]), None):
        place, command = found
        if _JOINS_COMMANDS.search(command):
            raise ValueError(f"the hook {command!r} runs another command too, which would be lost")
        text = _delete(text, place)
    holds_only_cursors_version = "".join(text.split()) == '{"version":1}'
    return "" if holds_only_cursors_version and text != original else text


def _our_hooks(value: Any, place: Place) -> Iterator[tuple[Place, str]]:
    """The place and the command of each. A group that holds nothing else counts as ours."""
    if command := _our_command(value):
        yield place, command
    elif isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _our_hooks(inner, [*place, step])


def _our_command(value: Any) -> str | None:
    match value:
        case {"command": str(command)} if _OUR_COMMAND.search(command):
            return command
        case {"hooks": [only]}:
            return _our_command(only)
    return None


def _with_container(text: str, keys: list[str], kind: type) -> tuple[str, Any]:
    """The text with an object or a list under `keys`, made if it is missing, and its content."""
    try:
        value = json_text.parse(text)
    except ValueError:
        # An empty file, or one that holds only comments, stands for an empty object.
        with suppress(ValueError):
            completed = f"{text}\n{{}}\n" if text.strip() else "{}\n"
            json_text.parse(completed)
            return _with_container(completed, keys, kind)
        raise
    for depth in range(len(keys) + 1):
        wanted = kind if depth == len(keys) else dict
        if depth:
            key = keys[depth - 1]
            if key not in value:
                text = json_text.insert(text, keys[: depth - 1], key, wanted())
            value = value.get(key, wanted())
        if not isinstance(value, wanted):
            name = f"'{'.'.join(keys[:depth])}'" if depth else "its content"
            raise ValueError(f"{name} is not {'an object' if wanted is dict else 'a list'}")
    return text, value


def _delete(text: str, place: Place) -> str:
    text = json_text.delete(text, place)
    return "" if "".join(text.split()) == "{}" else text


def _add_server_table(text: str) -> str:
    if _NAME in _read_toml(text)["mcp_servers"]:
        return text
    table = f"\n{_SERVER_TABLE}" if text else _SERVER_TABLE
    text += table.replace("\n", "\r\n") if "\r\n" in text else table
    with suppress(ValueError):
        _read_toml(text)
        return text
    raise ValueError("'mcp_servers' is written inline, so no [mcp_servers.NAME] can be added")


def _remove_server_table(text: str) -> str:
    rest = _read_toml(text)
    if rest["mcp_servers"].pop(_NAME, None) is None:
        return text
    kept: list[str] = []
    is_ours = False
    for line in text.splitlines(keepends=True):
        if line.lstrip("\ufeff \t").startswith("["):
            is_ours = bool(_OUR_TABLE.match(line.lstrip("\ufeff")))
            if is_ours and kept and not kept[-1].strip():
                kept.pop()
        if not is_ours or not line.strip() or line.lstrip().startswith("#"):
            kept.append(line)
    with suppress(ValueError):
        if _read_toml("".join(kept)) == rest:
            return "".join(kept)
    raise ValueError("its server 'defectscan' is not written as [mcp_servers.defectscan]")


def _read_toml(text: str) -> dict[str, Any]:
    settings = tomllib.loads(text.removeprefix("\ufeff"))
    if not isinstance(settings.setdefault("mcp_servers", {}), dict):
        raise ValueError("'mcp_servers' is not a table")
    return settings
