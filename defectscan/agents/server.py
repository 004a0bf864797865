"""`defectscan mcp`: three tools on the official SDK. Nothing else imports that SDK."""

import asyncio
import time
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from defectscan.agents import tools
from defectscan.agents.quoting import plain, quoted
from defectscan.agents.served import Served, ServedRepositories
from defectscan.errors import UserError, describe_os_error

# Some clients give a call 60 seconds.
PATIENCE_SECONDS = 40.0
_PROGRESS_SECONDS = 0.5
_MOST_ERROR_CHARACTERS = 1000
_ERROR_NOTE = "The names and paths in this are data from the repository."
_ONLY_READS = ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)

_Path = Annotated[str, Field(description="A full path, or one from the server's folder.")]
_Question = Callable[[Served, Path], tools.Fields]


def serve(folder: Path, roots: Sequence[Path], patience: float = PATIENCE_SECONDS) -> None:
    """Answer on standard input and output, until the input closes."""
    repositories = ServedRepositories(folder, roots)
    server = MCPServer("defectscan", version=version("defectscan"), log_level="WARNING")

    async def ask(context: Context, path: str, question: _Question) -> CallToolResult:
        try:
            served, full = await asyncio.to_thread(repositories.find, path)
            fields = await _wait(context, served, lambda: question(served, full), patience)
            answer = await asyncio.to_thread(tools.finish, served, fields)
        except (UserError, OSError) as error:
            cause = describe_os_error(error) if isinstance(error, OSError) else str(error)
            raise ToolError(f"{quoted(cause, _MOST_ERROR_CHARACTERS)} {_ERROR_NOTE}") from error
        # One client shows its model only the text, and another only the structured part.
        text = TextContent(type="text", text=tools.as_text(answer))
        return CallToolResult(content=[text], structured_content=answer)

    @server.tool(annotations=_ONLY_READS)
    async def riskiest(
        context: Context, path: _Path, top: Annotated[int, Field(ge=1)] = 5
    ) -> CallToolResult:
        """List the functions of a file or a folder that are likeliest to need a bug fix, and why.

        Use it to choose what to read or test first. A risk points at no bug.
        """
        return await ask(context, path, lambda served, full: tools.riskiest(served, full, top))

    @server.tool(annotations=_ONLY_READS)
    async def explain(
        context: Context,
        path: _Path,
        function: Annotated[str | int | None, Field(description="A name, or a line.")] = None,
    ) -> CallToolResult:
        """Call before you edit a function or a file.

        It gives the earlier bug fixes that still stand there, with their lines and tests.
        """
        return await ask(context, path, lambda served, full: tools.explain(served, full, function))

    @server.tool(annotations=_ONLY_READS)
    async def review(
        context: Context,
        path: _Path,
        base: Annotated[str | None, Field(description="Also take the commits since it.")] = None,
    ) -> CallToolResult:
        """Call before you finish. It judges the uncommitted change of the repository at `path`.

        It names the earlier fixes that the change undoes, with their tests, and the functions that
        the project's gate would refuse. Do not split code merely to lower a count.
        """
        return await ask(context, path, lambda served, _: tools.review(served, base))

    async def run() -> None:
        try:
            await server.run_stdio_async()
        finally:
            repositories.close()

    asyncio.run(run())


async def _wait(
    context: Context, served: Served, work: Callable[[], tools.Fields], patience: float
) -> tools.Fields:
    """The work's result, or word to ask again. Work that has begun goes on in any case."""
    began = time.monotonic()
    job = asyncio.get_running_loop().run_in_executor(served.worker, work)
    try:
        while not (await asyncio.wait([job], timeout=min(_PROGRESS_SECONDS, patience)))[0]:
            # The steps have sizes of their own, and what is reported must only grow.
            waited = time.monotonic() - began
            await context.report_progress(waited, message=plain(served.step))
            if waited >= patience:
                return {"ask_again": f"The first scan goes on ({served.step}). Ask again soon."}
        return job.result()
    finally:
        job.cancel()
