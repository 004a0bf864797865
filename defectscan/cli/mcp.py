"""`defectscan mcp`"""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from defectscan.cli.options import examples
from defectscan.errors import UserError

app = typer.Typer()


@app.command(epilog=examples("mcp", "mcp --root ../library"))
def mcp(
    root: Annotated[
        list[Path] | None,
        typer.Option(metavar="FOLDER", help="Serve this repository too. Repeatable."),
    ] = None,
) -> None:
    """Serve coding agents by MCP, on standard input and output.

    It serves the repository that it is started in, with its worktrees, and only reads.
    """
    # Imported here, since the list of commands has no use for them.
    from defectscan.agents.setup import NEEDS_EXTRA

    if find_spec("mcp") is None:
        raise UserError(NEEDS_EXTRA)
    from defectscan.agents.server import serve

    serve(Path.cwd(), root or ())
