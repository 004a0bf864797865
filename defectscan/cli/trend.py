"""`defectscan trend`."""

import typer

app = typer.Typer()
