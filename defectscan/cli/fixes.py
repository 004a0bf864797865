"""`defectscan fixes`."""

import typer

app = typer.Typer()
