"""The options that several commands share, so that each has one name and one wording."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

if TYPE_CHECKING:
    from defectscan.analysis import Analysis

Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[PATH]...", help="Files or folders. Default: the current folder."),
]
Folder = Annotated[Path, typer.Argument(metavar="[PATH]", help="A folder of the project.")]
Revision = Annotated[
    str | None,
    typer.Option("--rev", metavar="REF", help="Read this commit, in place of the work tree."),
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write the result to this file."),
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Use N processes. Default: one a core."),
]
NoHistory = Annotated[bool, typer.Option("--no-history", help="Rank by the code alone.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")]
IncludeTests = Annotated[bool, typer.Option("--include-tests", help="Take tests as source too.")]
Exclude = Annotated[
    list[str] | None,
    typer.Option(metavar="GLOB", help="Leave out these files, as in .gitignore. Repeatable."),
]
CoverageReports = Annotated[
    list[Path] | None,
    typer.Option(
        "--coverage",
        metavar="FILE",
        help="A test coverage report: LCOV, Cobertura, JaCoCo or Go's profile. Repeatable.",
    ),
]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also draw a figure, as .png, .svg or .pdf.")
]
Seed = Annotated[
    int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="The seed of all that is random.")
]
Method = Annotated[
    Literal["tri-ssdpm", "npe-svm"] | None,
    typer.Option(
        "--model",
        case_sensitive=False,
        help="Use this method: the project's model if it has one, else the bundled one.",
    ),
]


@contextmanager
def analysis(
    paths: Sequence[Path],
    include_tests: bool,
    exclude: list[str] | None,
    no_cache: bool,
    jobs: int | None,
) -> Iterator["Analysis"]:
    """Open the project that holds `paths` with the shared options, and show progress meanwhile."""
    # Imported here, as in the commands, so that help is shown without loading the program.
    from defectscan.analysis import Analysis
    from defectscan.cli import console

    with console.progress() as progress:
        yield Analysis.around(
            paths,
            progress,
            include_tests=include_tests,
            exclude=exclude or (),
            no_cache=no_cache,
            jobs=jobs,
        )


def format_option() -> Any:
    """For `Annotated[Literal["table", ...], format_option()]`."""
    return typer.Option("--format", "-f", case_sensitive=False, help="The form of the result.")


def examples(*lines: str) -> str:
    """A command's epilog. The `\\b` keeps its lines from being wrapped."""
    return "\b\nExamples:\n" + "\n".join(f"  defectscan {line}" for line in lines)
