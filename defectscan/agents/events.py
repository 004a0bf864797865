"""Reading a client's event, and writing the answer in that client's form."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from defectscan.agents.clients import CLIENTS, Moment

# The lines of Codex's patch format that name a file.
_PATCHED_FILE = re.compile(r"(?m)^\s*\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)$")


class Event(NamedTuple):
    # The client's name for it, and what it means.
    name: str
    moment: Moment
    conversation: str
    # The agent's current folder. A workspace of Cursor may have several.
    folders: list[Path]
    # The files of an edit. Cursor does not promise to name them.
    files: list[Path]
    # The subagent that made the edit, which has not heard what the main agent was told.
    subagent: str = ""
    # What the edited file held before, if the client says.
    original: str | None = None
    # At a stop of Cursor, how often hooks have sent the agent back.
    times_sent_back: int = 0


class Answer(NamedTuple):
    # After an edit this is advice, and at a stop it sends the agent back.
    to_agent: str = ""
    to_person: str = ""


def read_event(client: str, data: bytes) -> Event | None:
    """None for an event that is not our business. A malformed one raises ValueError."""
    hooks = CLIENTS[client].hooks
    fields = json.loads(data)
    if not isinstance(fields, dict):
        raise ValueError("it is not a JSON object")
    # Cursor and VS Code also run the hooks in Claude Code's file, with events of their own.
    name = _text(fields, "hook_event_name", "hookEventName")
    if hooks is None or name not in hooks.events or "hook_event_name" not in fields:
        return None
    moment = hooks.events[name]
    if _is_to_be_passed_over(moment, fields, hooks.edit_tools):
        return None

    roots = fields.get("workspace_roots")
    folders = [Path(root) for root in roots if isinstance(root, str)] if type(roots) is list else []
    if fields.get("cwd") or not folders:
        folders.insert(0, Path(_text(fields, "cwd")))
    event = Event(name, moment, _text(fields, "conversation_id", "session_id"), folders, [])
    if moment != "edit":
        count = fields.get("loop_count")
        return event._replace(times_sent_back=count if isinstance(count, int) else 0)

    tool_input, response = fields.get("tool_input"), fields.get("tool_response")
    if not isinstance(tool_input, dict):
        raise ValueError("it has no 'tool_input'")
    if client == "codex":
        paths = [path.strip() for path in _PATCHED_FILE.findall(_text(tool_input, "command"))]
    elif client == "cursor" and "file_path" not in tool_input:
        paths = []
    else:
        paths = [_text(tool_input, "file_path", "notebook_path")]
    original = response.get("originalFile") if isinstance(response, dict) else None
    return event._replace(
        files=[folders[0] / path for path in paths],
        subagent=str(fields.get("agent_id") or ""),
        original=original if isinstance(original, str) else None,
    )


def write_answer(client: str, event: Event | None, answer: Answer) -> tuple[str, str]:
    """The text for standard output, and for standard error. Codex refuses any other keys."""
    moment = event.moment if event else None
    fields: dict[str, object] = {}
    if client == "cursor":
        if moment == "prompt":
            fields = {"continue": True}
        elif answer.to_agent:
            key = "followup_message" if moment == "stop" else "additional_context"
            fields = {key: answer.to_agent}
        # Cursor has no field for the person, and shows standard error in its Hooks channel.
        return json.dumps(fields), answer.to_person

    if answer.to_agent and moment == "stop":
        fields = {"decision": "block", "reason": answer.to_agent}
    elif answer.to_agent and event:
        advice = {"hookEventName": event.name, "additionalContext": answer.to_agent}
        fields = {"hookSpecificOutput": advice}
    if answer.to_person:
        fields["systemMessage"] = answer.to_person
    return json.dumps(fields) if fields else "", ""


def _is_to_be_passed_over(moment: Moment, fields: dict[str, Any], tools: tuple[str, ...]) -> bool:
    match moment:
        case "open":
            # A conversation is compacted in the middle of a turn, which goes on.
            return fields.get("source") == "compact"
        case "edit":
            return _text(fields, "tool_name") not in tools
        case "stop":
            # The agent is never sent back twice in a row, nor after the person has stopped it.
            is_second_try = bool(fields.get("stop_hook_active"))
            return is_second_try or fields.get("status", "completed") != "completed"
    return False


def _text(fields: dict[str, Any], *keys: str) -> str:
    """The value of the first of `keys` that has one."""
    for key in keys:
        if isinstance(value := fields.get(key), str) and value:
            return value
    raise ValueError(f"it has no '{keys[-1]}'")
