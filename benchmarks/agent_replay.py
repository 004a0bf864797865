"""How often the agents' hook speaks, when real commits are replayed as an agent's edits.

python -m benchmarks.agent_replay REPOSITORY... [--commits 40] [--show]

Each of a repository's last commits, merges aside, is one conversation: a prompt at the commit's
parent, an edit for each file, and a stop. The repositories are cloned, and only read.
"""

import argparse
import io
import json
import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from defectscan.agents.hook import run_hook
from defectscan.metrics.languages import language_of

# Loaded once here, so that the process which the hook forks for each event need not load them.
_ANALYSIS = ("agents.judging", "gate.check", "history.guards.find", "metrics.measure")


class Replayed(NamedTuple):
    source_edits: int
    advice: list[str]
    sent_back: str
    failures: int


def event(folder: Path, conversation: str, name: str, path: str | None = None) -> bytes:
    """An event of Claude Code. `path` is the file of an edit."""
    fields: dict[str, object] = {"session_id": conversation, "cwd": str(folder)}
    if path:
        fields |= {"tool_name": "Write", "tool_input": {"file_path": str(folder / path)}}
    return json.dumps({"hook_event_name": name, **fields}).encode()


def git(folder: Path, *arguments: object) -> str:
    command = ["git", "--literal-pathspecs", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def replay(folder: Path, commit: str) -> Replayed:
    def send(name: str, path: str | None = None) -> dict:
        sys.stdin = io.TextIOWrapper(io.BytesIO(event(folder, commit, name, path)))
        with redirect_stdout(io.StringIO()) as output:
            # With no deadline to speak of, the figures do not depend on the machine.
            run_hook("claude", deadline=3600)
        return json.loads(output.getvalue() or "{}")

    git(folder, "checkout", "--force", "--detach", f"{commit}~")
    answers, source_edits = [send("UserPromptSubmit")], 0
    listed = git(folder, "diff-tree", "-r", "-z", "--name-status", f"{commit}~", commit).split("\0")
    for status, path in zip(listed[:-1:2], listed[1::2], strict=True):
        if status == "D":
            # Agents delete a file through their shell, which is no edit.
            git(folder, "rm", "--", path)
        else:
            git(folder, "checkout", commit, "--", path)
            answers.append(send("PostToolUse", path))
            source_edits += bool((language := language_of(path)) and language.readable)
    answers.append(send("Stop"))
    for answer in answers:
        if "systemMessage" in answer:
            print(commit[:8], answer["systemMessage"], file=sys.stderr)
    advice = [each["hookSpecificOutput"] for each in answers if "hookSpecificOutput" in each]
    return Replayed(
        source_edits,
        [each["additionalContext"] for each in advice],
        answers[-1].get("reason", ""),
        sum("systemMessage" in each for each in answers),
    )


def row(name: str, commits: list[Replayed]) -> str:
    messages = [text for each in commits for text in (*each.advice, each.sent_back) if text]
    words = [len(text.split()) for text in messages] or [0]
    cells = (
        len(commits),
        sum(each.source_edits > 0 for each in commits),
        sum(bool(each.advice or each.sent_back) for each in commits),
        sum(bool(each.sent_back) for each in commits),
        sum(each.source_edits for each in commits),
        sum(len(each.advice) for each in commits),
        round(statistics.median(words)),
        round(sum(words) / len(commits)),
        max(map(len, messages), default=0),
        sum(each.failures for each in commits),
    )
    return f"| {name} | {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=40)
    parser.add_argument("--show", action="store_true", help="print each message")
    options = parser.parse_args()
    for module in _ANALYSIS:
        import_module(f"defectscan.{module}")
    print(
        "| Repository | Commits | With source | Told anything | Sent back | Edits of source "
        "| With advice | Median words | Words a commit | Most characters | Not judged |"
    )
    everything = []
    for repository in options.repositories:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["DEFECTSCAN_CACHE_DIR"] = f"{scratch}/cache"
            folder, replayed = Path(scratch, "clone"), []
            git(Path(scratch), "clone", "--shared", repository.resolve(), folder)
            listing = ("--no-merges", "--reverse", f"--max-count={options.commits}", "HEAD")
            for commit in git(folder, "rev-list", *listing).split():
                replayed.append(last := replay(folder, commit))
                for text in filter(None, (*last.advice, last.sent_back)) if options.show else ():
                    print(f"{repository.name} {commit[:8]}\n{text}\n", file=sys.stderr)
        print(row(repository.name, replayed), flush=True)
        everything += replayed
    print(row("All", everything))


if __name__ == "__main__":
    main()
