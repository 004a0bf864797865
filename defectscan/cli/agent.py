"""`defectscan agent`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from defectscan.agents import setup
from defectscan.agents.clients import CLIENTS
from defectscan.agents.conversation import forget_work_tree
from defectscan.agents.hook import run_hook
from defectscan.cli import console
from defectscan.cli.options import examples
from defectscan.errors import UserError
from defectscan.git.repository import Repository, find_repository
from defectscan.wording import listed

app = typer.Typer(
    help="Tell a coding agent what past fixes established, while it edits.",
    no_args_is_help=True,
    epilog=examples("agent setup claude", "agent remove claude"),
)

Client = Annotated[
    Literal["claude", "codex", "gemini", "cursor", "vscode"],
    typer.Argument(metavar="CLIENT", case_sensitive=False, help=f"One of: {', '.join(CLIENTS)}."),
]


@app.command("setup", epilog=examples("agent setup claude"))
def setup_command(client: Client) -> None:
    """Add the server and the hooks to this project's files for a client."""
    repository = _current_repository()
    changes = setup.set_up(repository.root, client)
    lines = [f"Added {listed(change.parts)} to {change.name}." for change in changes]
    if changes:
        lines += ["Commit this to share it with your team.", CLIENTS[client].next_step]
    _say(lines or [f"{CLIENTS[client].title} is set up already. Nothing was changed."])
    console.warn_all(setup.what_is_missing())
    try:
        with console.progress() as progress:
            setup.warm_cache(repository, progress)
    except UserError as error:
        console.warn(f"The project could not be read ahead of the first edit. {error}")


@app.command("remove", epilog=examples("agent remove claude"))
def remove_command(client: Client) -> None:
    """Take the server and the hooks out of this project's files for a client."""
    root = _current_repository().root
    lines = [
        f"Deleted {change.name}, which held nothing but {listed(change.parts)}."
        if change.is_deleted
        else f"Took {listed(change.parts)} out of {change.name}."
        for change in setup.remove(root, client)
    ]
    forget_work_tree(root)
    _say(lines or [f"{CLIENTS[client].title} is not set up here. Nothing was changed."])


@app.command("hook", epilog=examples("agent hook claude < event.json"))
def hook_command(client: Client) -> None:
    """What the hooks call. It reads the client's event on standard input, and never exits 2."""
    raise typer.Exit(run_hook(client))


def _current_repository() -> Repository:
    repository = find_repository(Path.cwd())
    if repository is None:
        raise UserError(f"{Path.cwd()} is not in a git repository. Run this in your project.")
    return repository


def _say(lines: list[str]) -> None:
    console.write("".join(f"{line}\n" for line in lines))
