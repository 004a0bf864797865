"""The server in a process of its own, through the SDK's client and the TypeScript one."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests.agents.samples import UNFIXED, tangled

SERVER = ["-m", "defectscan", "mcp"]
TEST = {"path": "tests/test_notes.py", "name": "test_a_stranger_cannot_delete", "line": 1}


def converse(folder, talk, arguments=SERVER, mode="legacy", **environment):
    async def run():
        server = StdioServerParameters(
            command=sys.executable, args=arguments, cwd=folder, env=os.environ | environment
        )
        async with Client(server, mode=mode, read_timeout_seconds=120) as client:
            await talk(client)

    asyncio.run(run())


async def answer(client, tool, progress=None, **arguments):
    result = await client.call_tool(tool, arguments, progress_callback=progress)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    assert len(result.model_dump_json()) < 8000
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


def test_the_riskiest_functions_say_what_labels_did_to_their_order(project):
    project.run("label", "add", "src/notes.py:count_notes", "defective")
    project.run("label", "add", "src/notes.py:delete_note", "clean")

    async def talk(client):
        ranked = await answer(client, "riskiest", path="notes.py")
        assert [(f["name"], f["label"]) for f in ranked["functions"]] == [
            ("count_notes", "defective")
        ]
        assert ranked["notes"][-1] == "1 function labelled clean is hidden."

    converse(project.path / "src", talk)


def test_the_tools_answer_about_the_files_as_they_are_now(project):
    async def talk(client):
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["riskiest", "explain", "review"]
        assert all(
            t.annotations.read_only_hint and not t.annotations.open_world_hint for t in tools
        )
        assert sum(len(t.description) + len(json.dumps(t.input_schema)) for t in tools) < 3000

        ranked = await answer(client, "riskiest", path="notes.py", top=1)
        assert (ranked["root"], ranked["commit"]) == (str(project.path), project.fix)
        [function] = ranked["functions"]
        assert function["name"] == "delete_note" and function["reasons"]
        for name in ("delete_note", 3):
            brief = json.dumps(await answer(client, "explain", path="notes.py", function=name))
            assert project.fix[:8] in brief and TEST["name"] in brief
        assert (await answer(client, "review", path="."))["why_not_judged"]

        assert "does not exist" in await refusal(client, "riskiest", path="src/notes.py")
        assert "count_notes" in await refusal(client, "explain", path="notes.py", function="count")
        assert "names no commit" in await refusal(client, "review", path=".", base="nowhere")

        project.write({"src/notes.py": UNFIXED})
        review = await answer(client, "review", path=str(project.path))
        [fix] = review["rewritten_fixes"]
        assert review["passed"] and "why_not_judged" not in review
        assert (fix["commit"], fix["verdict"], fix["tests"]) == (project.fix, "undone", [TEST])

        many = {f"src/r\u200b{n}.py": tangled(f"route{n}" + "x" * 99) for n in range(20)}
        commit = project.commit("Route", many)
        review = await answer(client, "review", path=".", base=project.fix)
        assert (review["passed"], review["commit"]) == (False, commit)
        assert len(review["findings"]) + review["left_off"]["findings"] == 20
        assert review["rewritten_fixes"] and json.dumps(review, ensure_ascii=False).isascii()
        assert project.git("status", "--porcelain", "--ignored") == ""

    converse(project.path / "src", talk)


def test_it_serves_its_repository_with_its_worktrees_and_the_roots(project, clone, folder):
    named, other = clone(project, name="named"), clone(project, name="other")
    project.git("worktree", "add", "--quiet", project.path.parent / "tree")
    (project.path / "link").symlink_to(other.path)

    async def talk(client):
        for path in (project.path.parent / "tree", named.path):
            assert (await answer(client, "riskiest", path=str(path)))["root"] == str(path)
        for path in ("../other", "link/src", str(folder.path)):
            assert "--root" in await refusal(client, "riskiest", path=path)

    converse(project.path, talk, [*SERVER, "--root", "../named"], mode="2026-07-28")


def test_a_first_scan_reports_progress_and_outlasts_its_calls(project, tmp_path):
    # This git lists no files until the test lets it go.
    go, git = tmp_path / "go", tmp_path / "git"
    wait = f"case \"$*\" in *ls-files*) while [ ! -e '{go}' ]; do sleep 0.05; done; esac"
    git.write_text(f'#!/bin/sh\n{wait}\nexec "{shutil.which("git")}" "$@"\n')
    git.chmod(0o755)
    reports = []

    async def report(progress, total, message):
        reports.append(message)

    async def talk(client):
        try:
            first = await answer(client, "riskiest", report, path=".")
            assert "Ask again" in first["ask_again"] and first["commit"] == project.fix and reports
            # These are more calls than Python's own pool has threads.
            calls = [
                answer(client, "riskiest", path=".") for _ in range(min(os.cpu_count(), 28) + 5)
            ]
            assert all("ask_again" in each for each in await asyncio.gather(*calls))
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(answer(client, "review", path="."), 0.2)
        finally:
            go.touch()
        for _ in range(100):
            if "functions" in (found := await answer(client, "riskiest", path=".")):
                break
        assert len(found["functions"]) == 3

    program = "from defectscan.agents.server import Path, serve; serve(Path.cwd(), [], patience=1)"
    converse(project.path, talk, ["-c", program], PATH=f"{tmp_path}:{os.environ['PATH']}")


@pytest.mark.parametrize("revision", ["legacy", "2026-07-28"])
def test_the_typescript_client_is_served_with_a_handshake_and_without(project, revision):
    folder = Path(os.environ.get("NODE_PATH", ""), "@modelcontextprotocol", "client")
    if not folder.is_dir() or not shutil.which("node"):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("needs node, and NODE_PATH to name a folder with @modelcontextprotocol/client")
    project.write({"src/notes.py": UNFIXED})
    command = ["node", Path(__file__).with_name("client.cjs"), revision, sys.executable, *SERVER]
    done = subprocess.run(command, cwd=project.path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    got = json.loads(done.stdout)
    assert (got["version"] == "2026-07-28") == (revision != "legacy")
    assert len(got["tools"]) == 3 and got["refused"]["isError"]
    assert got["review"]["structuredContent"]["rewritten_fixes"][0]["verdict"] == "undone"


def test_it_prints_nothing_but_messages_and_exits_when_its_input_closes(folder):
    outcome = folder.spawn("mcp", input="", timeout=60)
    assert (outcome.code, outcome.out) == (0, "")


def test_a_root_must_be_a_repository(folder):
    outcome = folder.run("mcp", "--root", ".")
    assert outcome.code == 2 and "not a folder of a git repository" in outcome.err


def test_without_the_extra_it_says_how_to_install_it(repo, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    refused, set_up = repo.run("mcp"), repo.run("agent", "setup", "vscode")
    assert (refused.code, set_up.code) == (2, 0)
    assert (
        "pip install 'defectscan[mcp]'" in refused.err
        and "pip install 'defectscan[mcp]'" in set_up.err
    )
