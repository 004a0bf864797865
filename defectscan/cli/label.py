"""`defectscan label`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from defectscan.analysis import Analysis
from defectscan.cli.console import progress, screen_for, warn_all, write
from defectscan.cli.options import Folder, Output, examples, format_option
from defectscan.errors import UserError
from defectscan.labels.editing import (
    add_label,
    label_function,
    list_labels,
    project_of,
    remove_labels,
)
from defectscan.labels.mine import DEFAULT_FIXES, mine
from defectscan.pipeline.project import Project, open_project, require_path
from defectscan.pipeline.stored import sparse_note
from defectscan.ranking.suggest import Suggestion, source_lines, suggest
from defectscan.report.label import table as report
from defectscan.spreadsheet import read_label
from defectscan.wording import counted

app = typer.Typer(
    help="Tell defectscan which functions are defective or clean.",
    no_args_is_help=True,
    epilog=examples("label suggest", "label add src/cart.py:Cart.total defective", "label mine"),
)

_TARGET = "PATH[:FUNCTION]"
_Format = Annotated[Literal["table", "json"], format_option()]
_ANSWERS = ("defective", "clean", "skip", "quit")


@app.command(
    "add",
    epilog=examples(
        "label add src/cart.py:Cart.total defective",
        "label add src/cart.py:Cart.total defective --rev HEAD~1",
        "label add src/tax.py clean",
    ),
)
def add_command(
    target: Annotated[str, typer.Argument(metavar=_TARGET, help="A function, or a whole file.")],
    word: Annotated[str, typer.Argument(metavar="defective|clean", help="The label.")],
    rev: Annotated[
        str | None,
        typer.Option(metavar="REF", help="Label this commit's version, such as that before a fix."),
    ] = None,
) -> None:
    """Label a function or a file."""
    defective = read_label(word)
    if defective is None:
        raise UserError(f"{word!r} is not a label. Use 'defective' or 'clean'.")
    with project_of(target) as project:
        added = add_label(project, target, defective, rev)
    elsewhere = None if Path.cwd().is_relative_to(project.root) else project.root
    write(report.render_added(added, project.repository is not None, elsewhere))
    _say_how_to_stage(project)


@app.command("list", epilog=examples("label list", "label list --format json"))
def list_command(path: Folder = Path(), format: _Format = "table", output: Output = None) -> None:
    """Show the labels, and why any of them is not used."""
    with open_project(path) as project, progress() as show:
        listing = list_labels(project, show)
    warn_all(listing.notes)
    if format == "json":
        write(report.render_list_json(listing), output)
    else:
        write(report.render_list(listing, screen_for(output)), output)


@app.command(
    "remove", epilog=examples("label remove src/cart.py:Cart.total", "label remove --mined")
)
def remove_command(
    target: Annotated[
        str | None, typer.Argument(metavar=_TARGET, help="The function or the file.")
    ] = None,
    mined: Annotated[
        bool, typer.Option("--mined", help="Only mined labels. With no path, all of them.")
    ] = False,
) -> None:
    """Remove the labels of a function or a file.

    Those of all its versions go.
    """
    if not target and not mined:
        raise UserError(f"Say which labels to remove: give {_TARGET}, or --mined.")
    with project_of(target or "") as project:
        write(report.render_removed(remove_labels(project, target, mined)))
    _say_how_to_stage(project)


@app.command("suggest", epilog=examples("label suggest", "label suggest --count 20 --format json"))
def suggest_command(
    path: Folder = Path(),
    count: Annotated[
        int, typer.Option("--count", "-n", min=1, max=1000, metavar="N", help="How many.")
    ] = 10,
    format: Annotated[Literal["table", "json"] | None, format_option()] = None,
    output: Output = None,
) -> None:
    """Pick the riskiest functions that have no label yet.

    In a terminal it shows each one and asks. In a pipe, or with --format, it lists them.
    """
    require_path(path)
    with progress() as show, Analysis.around(path, show).asking() as workspace:
        suggestions = suggest(workspace, count)
    if format == "json":
        write(report.render_suggestions_json(suggestions), output)
    elif suggestions and not (format or output) and sys.stdin.isatty() and sys.stdout.isatty():
        with open_project(path) as project:
            _interview(project, suggestions)
    else:
        write(report.render_suggestions(suggestions), output)


@app.command("mine", epilog=examples("label mine", "label mine --fixes 1000"))
def mine_command(
    path: Folder = Path(),
    fixes: Annotated[
        int, typer.Option(min=1, metavar="N", help="Read the newest N fixes.")
    ] = DEFAULT_FIXES,
) -> None:
    """Take labels from the history's bug fixes.

    What a fix changed was defective before it. As many long-untouched functions are clean.
    """
    with open_project(path) as project, progress() as show:
        mined = mine(project, fixes, show)
    warn_all(mined.notes)
    write(report.render_mined(mined))
    _say_how_to_stage(project)


def _say_how_to_stage(project: Project) -> None:
    if note := sparse_note(project):
        warn_all([note])


def _interview(project: Project, suggestions: Sequence[Suggestion]) -> None:
    """Each answer is saved at once, so stopping loses none."""
    saved = 0
    for number, each in enumerate(suggestions, 1):
        place = f"{number} of {len(suggestions)}"
        write(report.render_question(each, source_lines(project, each), place, screen_for()))
        answer = _ask()
        if answer == "quit":
            break
        if answer != "skip":
            label_function(project, each.file, each.name, answer == "defective")
            saved += 1
    write(f"\nSaved {counted(saved, 'label')}.\n")
    _say_how_to_stage(project)


def _ask() -> str:
    while True:
        try:
            typed = input("[d]efective, [c]lean, [s]kip or [q]uit? ").strip().lower()
        except EOFError:
            return "quit"
        for answer in _ANSWERS:
            if answer.startswith(typed or "skip"):
                return answer
