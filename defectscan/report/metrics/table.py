"""Each function's features, as a table, CSV or JSON."""

from collections.abc import Iterator

from defectscan.features import FEATURE_NAMES, feature_matrix
from defectscan.metrics.maintainability import maintainability
from defectscan.records import Function, SourceFile, Survey
from defectscan.report.formats.machine import render_csv, render_json
from defectscan.report.formats.terminal import Screen
from defectscan.report.formats.text import printable

_GAP = "  "


def metrics_csv(found: Survey) -> str:
    return render_csv(
        ("file", "function", "start_line", "end_line", *FEATURE_NAMES),
        (
            (file.path, function.name, function.start_line, function.end_line, *features)
            for file in found.files
            for function, features in _features(file)
        ),
    )


def metrics_json(found: Survey) -> str:
    files = [
        {
            "path": file.path,
            "language": file.language,
            "lines": file.lines,
            "functions": [_described(function, features) for function, features in _features(file)],
        }
        for file in found.files
    ]
    return render_json(
        {
            "files": files,
            "skipped": found.skipped,
            "left_out": found.left_out,
            "partly_understood": found.partly_understood,
        }
    )


def metrics_table(found: Survey, screen: Screen) -> str:
    """Padded by hand: Rich takes a millisecond a cell, and a project has a million of them."""
    return "\n".join("".join(_file_lines(file, screen)) for file in found.files)


def _described(function: Function, features: list[float]) -> dict[str, object]:
    index, grade = maintainability(function.counts)
    return _place(function) | {
        "features": dict(zip(FEATURE_NAMES, features, strict=True)),
        "maintainability_index": index,
        "grade": grade,
        "tangle": function.tangle,
    }


def _features(file: SourceFile) -> Iterator[tuple[Function, list[float]]]:
    matrix = feature_matrix([function.counts for function in file.functions])
    for function, row in zip(file.functions, matrix.tolist(), strict=True):
        yield function, [int(value) if value.is_integer() else value for value in row]


def _file_lines(file: SourceFile, screen: Screen) -> Iterator[str]:
    """The columns come in as many blocks as the screen's width needs."""
    path = printable(file.path)
    yield f"\x1b[1m{path}\x1b[0m\n" if screen.colour else f"{path}\n"
    if not file.functions:
        yield f"{_GAP}no function\n"
        return
    names = ["function", *(printable(f"{f.name}, {f.place}") for f in file.functions)]
    rows = [["MI", "grade", "tangle", *FEATURE_NAMES], *(_cells(*pair) for pair in _features(file))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    indent = min(
        max(map(len, names)), screen.width // 2, screen.width - max(widths) - 2 * len(_GAP)
    )
    for block in _blocks(widths, screen.width - indent - len(_GAP)):
        for name, row in zip(names, rows, strict=True):
            if len(name) > indent:
                yield f"{_GAP}{name}\n"
            cells = "".join(_GAP + row[column].rjust(widths[column]) for column in block)
            yield f"{_GAP}{name if len(name) <= indent else '':<{indent}}{cells}\n"


def _cells(function: Function, features: list[float]) -> list[str]:
    index, grade = maintainability(function.counts)
    return [f"{index:.0f}", grade, str(function.tangle), *map(short_number, features)]


def short_number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{round(value, 3):.3g}"


def _blocks(widths: list[int], room: int) -> list[list[int]]:
    blocks: list[list[int]] = []
    used = room
    for column, width in enumerate(widths):
        used += len(_GAP) + width
        if used > room:
            blocks.append([])
            used = len(_GAP) + width
        blocks[-1].append(column)
    return blocks


def _place(function: Function) -> dict[str, object]:
    place: dict[str, object] = {
        "name": function.name,
        "start_line": function.start_line,
        "end_line": function.end_line,
    }
    if function.cell:
        return place | {"cell": function.cell[0], "cell_line": function.cell[1]}
    return place
