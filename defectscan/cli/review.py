"""`defectscan review`."""

import typer

app = typer.Typer()
