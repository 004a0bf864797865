"""The agents' programs that defectscan knows: their files, and their names for things."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

# What an event means to us. A turn begins with the person's prompt, and ends with a stop.
Moment = Literal["open", "prompt", "edit", "stop", "close"]


class Hooks(NamedTuple):
    file: str
    # The client's name for each event that we listen to.
    events: Mapping[str, Moment]
    # The tools that edit a file.
    edit_tools: tuple[str, ...]


class Client(NamedTuple):
    title: str
    server_file: str
    # The key under which that file lists servers.
    servers_key: str
    hooks: Hooks | None
    # What the person has left to do after set-up.
    next_step: str


_CLAUDE_EVENTS: dict[str, Moment] = {
    "SessionStart": "open",
    "UserPromptSubmit": "prompt",
    "PostToolUse": "edit",
    "Stop": "stop",
    "SessionEnd": "close",
}
_GEMINI_EVENTS: dict[str, Moment] = {
    "SessionStart": "open",
    "BeforeAgent": "prompt",
    "AfterTool": "edit",
    "AfterAgent": "stop",
    "SessionEnd": "close",
}
_CURSOR_EVENTS: dict[str, Moment] = {
    "sessionStart": "open",
    "beforeSubmitPrompt": "prompt",
    "postToolUse": "edit",
    "stop": "stop",
    "sessionEnd": "close",
}

CLIENTS = {
    "claude": Client(
        "Claude Code",
        ".mcp.json",
        "mcpServers",
        Hooks(
            ".claude/settings.json", _CLAUDE_EVENTS, ("Edit", "MultiEdit", "Write", "NotebookEdit")
        ),
        "Start Claude Code anew, and approve the server when it asks.",
    ),
    "codex": Client(
        "Codex",
        ".codex/config.toml",
        "mcp_servers",
        Hooks(".codex/hooks.json", _CLAUDE_EVENTS, ("apply_patch",)),
        "Start Codex anew, trust the project, and approve the hooks under /hooks.",
    ),
    "gemini": Client(
        "Gemini CLI",
        ".gemini/settings.json",
        "mcpServers",
        Hooks(".gemini/settings.json", _GEMINI_EVENTS, ("replace", "write_file")),
        "Start Gemini CLI anew, and trust the folder.",
    ),
    "cursor": Client(
        "Cursor",
        ".cursor/mcp.json",
        "mcpServers",
        Hooks(".cursor/hooks.json", _CURSOR_EVENTS, ("Write",)),
        "Trust the workspace in Cursor, and turn the server on in its settings.",
    ),
    # Its hooks are a preview, and its docs do not say how an edit names its file.
    "vscode": Client(
        "VS Code",
        ".vscode/mcp.json",
        "servers",
        None,
        "VS Code gets the server alone, with no hooks. Trust the server when it asks.",
    ),
}
