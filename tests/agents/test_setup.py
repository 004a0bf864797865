"""`agent setup` and `agent remove` change their own entries, and nothing else."""

import json
import os
import subprocess
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defectscan.agents import entries, json_text
from defectscan.agents.clients import CLIENTS
from tests.samples import function

SERVER = {"command": "defectscan", "args": ["mcp"]}
FILES = {
    "claude": {".mcp.json", ".claude/settings.json"},
    "codex": {".codex/config.toml", ".codex/hooks.json"},
    "gemini": {".gemini/settings.json"},
    "cursor": {".cursor/mcp.json", ".cursor/hooks.json"},
    "vscode": {".vscode/mcp.json"},
}
GEMINI = """\
// The team's settings
{
    "theme": "http://dark", /* not "light", */
    "mcpServers": {
        "tickets": {"command": "tickets"} // ours
    },
    "hooks": {
        "AfterTool": [
            {"matcher": "replace", "hooks": [{"type": "command", "command": "fmt"}]},
        ]
    }
    // More to come
}
"""
CODEX = """\
model = "o3"  # cheap

[mcp_servers.tickets]
command = 'tickets'
# The end
"""


def files_of(repo):
    paths = (path for path in repo.path.rglob("*") if ".git" not in path.parts)
    return {
        path.relative_to(repo.path).as_posix(): path.read_bytes() if path.is_file() else None
        for path in paths
    }


def read(repo, name):
    return json.loads((repo.path / name).read_text())


@pytest.mark.parametrize("client", FILES)
def test_setup_writes_once_and_remove_leaves_no_trace(repo, client):
    repo.write({"docs/a.txt": ""})
    before = files_of(repo)
    first = repo.run("agent", "setup", client, cwd="docs")
    written = files_of(repo)
    assert first.code == 0, first.err
    assert {name for name, content in written.items() if content} == FILES[client]
    assert all(name in first.out for name in FILES[client])
    assert ("server alone" in first.out) == (client == "vscode")

    assert "Nothing was changed" in repo.run("agent", "setup", client).out
    assert files_of(repo) == written
    removed = repo.run("agent", "remove", client)
    assert all(name in removed.out for name in FILES[client])
    assert files_of(repo) == before
    assert "Nothing was changed" in repo.run("agent", "remove", client).out


def test_the_entries_have_each_clients_form(repo):
    for client in FILES:
        repo.run("agent", "setup", client)
    for name in (".mcp.json", ".gemini/settings.json", ".cursor/mcp.json"):
        assert read(repo, name)["mcpServers"] == {"defectscan": SERVER}
    assert read(repo, ".vscode/mcp.json") == {"servers": {"defectscan": {"type": "stdio"} | SERVER}}
    codex = tomllib.loads((repo.path / ".codex/config.toml").read_text())
    assert codex == {"mcp_servers": {"defectscan": SERVER}}

    def hook(client):
        return {"type": "command", "command": f"defectscan agent hook {client}; exit 0"}

    for client, name, edit, tools, stop in [
        ("claude", "settings", "PostToolUse", "Edit|MultiEdit|Write|NotebookEdit", "Stop"),
        ("codex", "hooks", "PostToolUse", "apply_patch", "Stop"),
        ("gemini", "settings", "AfterTool", "replace|write_file", "AfterAgent"),
    ]:
        hooks = read(repo, f".{client}/{name}.json")["hooks"]
        assert hooks[edit] == [{"matcher": tools, "hooks": [hook(client)]}]
        assert hooks[stop] == hooks["SessionStart"] == [{"hooks": [hook(client)]}]
    cursor = read(repo, ".cursor/hooks.json")
    assert cursor["version"] == 1
    assert cursor["hooks"]["stop"] == [hook("cursor")]
    assert cursor["hooks"]["postToolUse"] == [hook("cursor") | {"matcher": "Write"}]


@pytest.mark.parametrize("older", [False, True], ids=["missing", "older"])
def test_a_teammate_without_this_defectscan_is_not_blocked(repo, tmp_path, older):
    repo.run("agent", "setup", "gemini")
    [[hook]] = [g["hooks"] for g in read(repo, ".gemini/settings.json")["hooks"]["AfterAgent"]]
    if older:
        (tmp_path / "defectscan").write_text("#!/bin/sh\necho 'No such command' >&2\nexit 2\n")
        (tmp_path / "defectscan").chmod(0o755)
    done = subprocess.run(
        ["/bin/sh", "-c", hook["command"]], env={"PATH": str(tmp_path)}, capture_output=True
    )
    assert (done.returncode, done.stdout) == (0, b"")
    assert done.stderr


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize(
    ("client", "name", "text"),
    [("gemini", ".gemini/settings.json", GEMINI), ("codex", ".codex/config.toml", CODEX)],
    ids=["json", "toml"],
)
def test_all_else_in_a_file_is_kept_to_the_byte(repo, client, name, text, mark, newline):
    original = (mark + text.replace("\n", newline)).encode()
    repo.write({name: original})
    assert repo.run("agent", "setup", client).code == 0
    written = (repo.path / name).read_bytes()
    assert b"defectscan" in written
    assert written.count(b"\n") == written.count(newline.encode())
    rest = iter(written)
    assert all(byte in rest for byte in original)
    repo.run("agent", "remove", client)
    assert (repo.path / name).read_bytes() == original


def test_entries_that_the_team_adapted_are_kept_by_setup_and_found_by_remove(repo):
    ours, theirs = {"command": "uv run defectscan agent hook claude"}, {"command": "make lint"}
    server = {"mcpServers": {"defectscan": {"command": "uv"}}}
    settings = {"hooks": {"Stop": [{"hooks": [ours, theirs]}]}}
    repo.write({".mcp.json": json.dumps(server), ".claude/settings.json": json.dumps(settings)})
    repo.run("agent", "setup", "claude")
    assert read(repo, ".mcp.json") == server
    assert read(repo, ".claude/settings.json")["hooks"]["Stop"] == settings["hooks"]["Stop"]
    repo.run("agent", "remove", "claude")
    assert read(repo, ".claude/settings.json") == {"hooks": {"Stop": [{"hooks": [theirs]}]}}


def test_remove_refuses_to_take_anything_else_with_it():
    def hooks(command):
        return json.dumps({"hooks": {"stop": [{"command": command}]}})

    assert entries.remove_hooks(hooks("defectscan agent hook cursor || true")) == ""
    with pytest.raises(ValueError, match="make lint"):
        entries.remove_hooks(hooks("make lint && defectscan agent hook cursor"))
    instructions = "text = '''\n[mcp_servers.defectscan]\nis ours\n[end]\n'''\n"
    with pytest.raises(ValueError):
        entries.remove_server(entries.add_server(instructions, "codex"), "codex")


def test_a_table_that_follows_ours_keeps_its_comment():
    text = '[mcp_servers.defectscan]\ncommand = "x"\n[mcp_servers.defectscan.env]\nA = "1"\n'
    other = "# Ours\n[mcp_servers.defectscan-docs]\ncommand = 'y'\n"
    assert entries.remove_server(text + other, "codex") == other


@pytest.mark.parametrize(
    ("client", "name", "content", "cause"),
    [
        ("claude", ".claude/settings.json", '{\n"a": 1\n"b": 2}', "line 3"),
        ("claude", ".claude/settings.json", "[]", "is not an object"),
        ("claude", ".claude/settings.json", '{"hooks": {"Stop": {}}}', "'hooks.Stop' is not a"),
        ("claude", ".claude/settings.json", "{}".encode("utf-16"), "not UTF-8"),
        ("codex", ".codex/config.toml", "model = \n", "line 1"),
        ("codex", ".codex/config.toml", "mcp_servers = {}\n", "inline"),
    ],
)
def test_a_file_that_cannot_be_edited_leaves_every_file_as_it_is(
    repo, client, name, content, cause
):
    repo.write({name: content})
    before = files_of(repo)
    outcome = repo.run("agent", "setup", client)
    assert outcome.code == 2
    assert name in outcome.err and cause in outcome.err
    assert files_of(repo) == before


def test_a_link_out_of_the_project_is_not_followed(repo, folder):
    folder.write({"settings.json": "{}"})
    (repo.path / ".claude").symlink_to(folder.path)
    assert "leads out of the project" in repo.run("agent", "setup", "claude").err
    assert (folder.path / "settings.json").read_text() == "{}"


def test_setup_needs_a_repository(folder):
    outcome = folder.run("agent", "setup", "claude")
    assert outcome.code == 2 and "not in a git repository" in outcome.err
    assert not files_of(folder)


def test_setup_fills_the_cache_and_says_when_the_program_is_not_on_the_path(repo, monkeypatch):
    repo.commit("Start", {"a.py": function()})
    path = [each for each in os.get_exec_path() if not os.path.exists(f"{each}/defectscan")]
    monkeypatch.setenv("PATH", os.pathsep.join(path))
    outcome = repo.run("agent", "setup", "claude")
    assert outcome.code == 0 and "not on your PATH" in outcome.err
    assert os.path.getsize(os.environ["DEFECTSCAN_CACHE_DIR"] + "/cache.sqlite3")


TEXT = st.text('a"\\/*,]}\n', max_size=4)
VALUES = st.recursive(
    st.none() | TEXT, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner)
)
GAPS = st.sampled_from(["", " ", "\n\t", "/* , } */", '// ] "\n'])


@settings(max_examples=60)
@given(st.dictionaries(TEXT, VALUES, min_size=1, max_size=3), st.data())
def test_any_layout_keeps_its_values_and_comments(document, data):
    # JSON with a line break wherever a comment may stand.
    lines = json.dumps(document, indent=0, separators=("\n,", ":\n")).split("\n")
    text = "".join(line + data.draw(GAPS) for line in lines)
    added = entries.add_hooks(entries.add_server(text, "gemini"), "gemini", CLIENTS["gemini"].hooks)
    parsed = json_text.parse(added)
    assert parsed.pop("mcpServers") == {"defectscan": SERVER}
    assert len(parsed.pop("hooks")) == 5
    assert parsed == document
    removed = entries.remove_hooks(entries.remove_server(added, "gemini"))
    assert json_text.parse(removed) == document
    assert "".join(removed.split()) == "".join(text.split())
