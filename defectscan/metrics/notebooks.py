"""The code cells of a Jupyter notebook, as one text, and the way back to their places."""

import json
import re
from bisect import bisect_left
from json.scanner import py_make_scanner  # type: ignore[attr-defined]
from typing import Any, NamedTuple, TypeVar

from defectscan.errors import UnmeasurableError
from defectscan.metrics.languages import language_of
from defectscan.metrics.limits import check_tokens
from defectscan.metrics.magics import Cell, as_python
from defectscan.metrics.registry import NOTEBOOK
from defectscan.records import Block, Comment, Detail, Function

_Lines = TypeVar("_Lines", Block, Comment)


class _Place(NamedTuple):
    line_of_file: int
    cell: int
    line_of_cell: int


class Notebook(NamedTuple):
    code: str
    dialect: str
    # For each line of the code.
    places: list[_Place]
    # Which cells are not wholly read, and why.
    doubt: str | None

    def placed(self, detail: Detail) -> Detail:
        """The same, with lines of the notebook's file in place of lines of its code."""
        functions = tuple(map(self._function, detail.measurement.functions))
        doubt = detail.measurement.doubt
        if doubt:
            line, _, reason = doubt.removeprefix("line ").partition(":")
            place = self._place(int(line))
            doubt = f"cell {place.cell}, line {place.line_of_cell}:{reason}"
        shapes = tuple(shape._replace(blocks=self._moved(shape.blocks)) for shape in detail.shapes)
        measurement = detail.measurement._replace(functions=functions, doubt=doubt or self.doubt)
        lexed = detail.lexed._replace(file_lines=[place.line_of_file for place in self.places])
        return Detail(measurement, detail.tokens, self._moved(detail.comments), shapes, lexed)

    def _moved(self, parts: tuple[_Lines, ...]) -> tuple[_Lines, ...]:
        return tuple(
            part._replace(
                start_line=self._place(part.start_line).line_of_file,
                end_line=self._place(part.end_line).line_of_file,
            )
            for part in parts
        )

    def _function(self, function: Function) -> Function:
        start = self._place(function.start_line)
        return function._replace(
            start_line=start.line_of_file,
            end_line=self._place(function.end_line).line_of_file,
            cell=(start.cell, start.line_of_cell),
        )

    def _place(self, line: int) -> _Place:
        return self.places[min(line, len(self.places)) - 1]


class _Located(str):
    __slots__ = ("offset",)
    offset: int


def open_notebook(text: str) -> Notebook:
    check_tokens(text.count("\n") + text.count("\\n") + text.count("\\r"))
    doubts = []
    try:
        document = _parse(text)
        dialect = _dialect(document.get("metadata") or {})
        breaks = [found.start() for found in re.finditer("\n", text)]
        sheets = document.get("worksheets") or [document]
        lines: list[str] = []
        places: list[_Place] = []
        for number, cell in enumerate((cell for sheet in sheets for cell in sheet["cells"]), 1):
            if cell["cell_type"] != "code":
                continue
            source, offsets = _lines_of(cell.get("source", cell.get("input")) or [])
            code = as_python(source) if dialect == "python" else Cell(source)
            lines += code.lines
            if code.doubt:
                doubts.append(f"cell {number}: {code.doubt}")
            for line, offset in enumerate(offsets, 1):
                places.append(_Place(bisect_left(breaks, offset) + 1, number, line))
    except json.JSONDecodeError as error:
        raise UnmeasurableError(f"not a notebook: bad JSON at line {error.lineno}") from None
    except (AttributeError, KeyError, TypeError, ValueError):
        raise UnmeasurableError("not a notebook: its cells are missing or malformed") from None
    more = f", and {len(doubts) - 1:,} more" if len(doubts) > 1 else ""
    return Notebook("\n".join(lines), dialect, places, doubts[0] + more if doubts else None)


def _parse(text: str) -> Any:
    """JSON whose strings know where they are."""

    def parse_string(text: str, start: int, strict: bool) -> tuple[str, int]:
        value, end = json.decoder.scanstring(text, start, strict)  # type: ignore[attr-defined]
        located = _Located(value)
        located.offset = start
        return located, end

    decoder: Any = json.JSONDecoder(strict=False)
    decoder.parse_string = parse_string
    decoder.scan_once = py_make_scanner(decoder)
    return decoder.decode(text)


def _dialect(metadata: Any) -> str:
    about = metadata.get("language_info") or {}
    name = about.get("name") or (metadata.get("kernelspec") or {}).get("language") or "python"
    if "python" in name.lower():
        return "python"
    language = language_of("cell" + (about.get("file_extension") or f".{name}"))
    if language is None or not language.readable or language.dialect == NOTEBOOK:
        raise UnmeasurableError(f"a notebook in {name[:40]}, which defectscan does not read")
    return "kotlin-script" if language.dialect == "kotlin" else language.dialect


def _lines_of(source: Any) -> tuple[list[str], list[int]]:
    """A cell's lines, and the offset in the file of the string in which each one starts."""
    lines, offsets = [[""]], [0]
    parts: list[_Located] = [source] if isinstance(source, _Located) else source
    for part in parts:
        first, *others = re.split(r"\r\n?|\n", part)
        if not any(lines[-1][-1:]):
            offsets[-1] = part.offset
        lines[-1] += [first] if first else []
        lines += [[line] for line in others]
        offsets += [part.offset] * len(others)
    return ["".join(line) for line in lines], offsets
