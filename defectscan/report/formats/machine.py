"""JSON and CSV, as every command writes them."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import msgspec

from defectscan.records import SCHEMA
from defectscan.report.formats.text import inert_json, printable
from defectscan.spreadsheet import guard_cell


def render_json(document: Mapping[str, object] | msgspec.Struct) -> str:
    """ASCII alone, so that any name survives. A Struct has a `schema` field of its own."""
    if isinstance(document, msgspec.Struct):
        # On a large scan msgspec is ten times as quick, but it cannot write other names as ASCII.
        with suppress(UnicodeEncodeError):
            if (data := msgspec.json.encode(document)).isascii():
                return inert_json(msgspec.json.format(data, indent=0).decode()) + "\n"
    keys = msgspec.to_builtins(document)
    return inert_json(json.dumps({"schema": SCHEMA, **keys}, allow_nan=False)) + "\n"


def render_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_cell(value) for value in row] for row in rows)
    return stream.getvalue()


def _cell(value: object) -> object:
    return guard_cell(printable(value, keep="\n\t")) if isinstance(value, str) else value
