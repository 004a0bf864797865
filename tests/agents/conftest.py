"""A project with one fix and its test, and a stand-in for the agent's program."""

import io
import json
import sys

import pytest

from tests.agents.samples import NOTES, NOTES_TEST, UNFIXED
from tests.samples import function


@pytest.fixture
def project(repo):
    repo.commit("Start", {"src/notes.py": UNFIXED, "src/tax.py": function(), "README.md": "Notes"})
    files = {"src/notes.py": NOTES, "tests/test_notes.py": NOTES_TEST}
    repo.fix = repo.commit("Fix deleting another user's note", files)
    return repo


class Agent:
    """Sends the events of Claude Code, as its hooks reference gives them."""

    def __init__(self, repo, monkeypatch, name):
        self.repo, self._monkeypatch, self._name = repo, monkeypatch, name

    def send(self, data, client="claude"):
        data = data if isinstance(data, bytes) else json.dumps(data).encode()
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        # The hook is run outside the project, which it must find from the event.
        outcome = self.repo.run("agent", "hook", client, cwd="..")
        assert outcome.code == 0, outcome.err
        return outcome

    def fields(self, name, **fields):
        common = {"session_id": self._name, "transcript_path": "t", "cwd": str(self.repo.path)}
        return {**common, "hook_event_name": name, **fields}

    def event(self, name, **fields):
        return json.loads(self.send(self.fields(name, **fields)).out or "{}")

    def prompt(self):
        assert self.event("UserPromptSubmit", prompt="Tidy up") == {}

    def edit(self, path, text, **fields):
        """Write a file, and give the advice."""
        self.repo.write({path: text})
        tool_input = {"file_path": str(self.repo.path / path), "content": text}
        answer = self.event("PostToolUse", tool_name="Write", tool_input=tool_input, **fields)
        assert answer.keys() <= {"hookSpecificOutput"}, answer
        return answer.get("hookSpecificOutput", {}).get("additionalContext", "")

    def stop(self, **fields):
        """Give the reason for which the agent is sent back."""
        answer = self.event("Stop", **{"stop_hook_active": False} | fields)
        assert not answer or (answer.keys(), answer["decision"]) == (
            {"decision", "reason"},
            "block",
        )
        return answer.get("reason", "")


@pytest.fixture
def converse(monkeypatch):
    return lambda repo, name="one": Agent(repo, monkeypatch, name)


@pytest.fixture
def agent(project, converse):
    """In a conversation that has had its first prompt."""
    agent = converse(project)
    agent.prompt()
    return agent
