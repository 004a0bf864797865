"""A scan for a terminal or a pipe."""

import re
from collections.abc import Iterable, Sequence

from rich.table import Table
from rich.text import Text

from defectscan.ranking.records import RankedFile, RankedFunction, Scan
from defectscan.report.formats.terminal import Screen, bare_table, grid, plain, render
from defectscan.report.scan.words import facts, first_omissions, headline
from defectscan.wording import percent

_BAR = 10
_EIGHTHS = " ▏▎▍▌▋▊▉"
_COLOURS = ((0.5, "red"), (0.25, "yellow"), (0.0, "green"))
_MOST_REASONS = 3


def scan_table(scan: Scan, screen: Screen) -> str:
    # What the rank, the risk and the gaps between the columns leave.
    room = screen.width - len(str(scan.files[-1].rank if scan.files else scan.total)) - _BAR - 9
    ranking = (
        _files(scan.files, room) if scan.functions is None else _functions(scan.functions, room)
    )
    parts = (plain(headline(scan)), "", ranking, "") if ranking.row_count else ()
    named = {"Skipped": scan.skipped, "In part": scan.partly_understood}
    footer = grid()
    for heading, text in facts(scan):
        footer.add_row(plain(heading, "bold"), plain(text))
        for line in first_omissions(named.get(heading, ())):
            footer.add_row("", plain(line, "yellow"))
    return render(screen, *parts, footer)


def risk_bar(risk: float) -> Text:
    whole, part = divmod(round(risk * _BAR * 8), 8)
    colour = next(colour for floor, colour in _COLOURS if risk >= floor)
    return Text(f"{percent(risk):>4} {'█' * whole + _EIGHTHS[part].strip():<{_BAR}}", style=colour)


def fact_table(rows: Iterable[tuple[str, str]]) -> Table:
    table = grid()
    for heading, text in rows:
        table.add_row(plain(heading, "bold"), plain(text))
    return table


def _folded(path: str, room: int, style: str) -> list[Text]:
    """A long path breaks after a folder, so that the file's name stays whole."""
    lines = [""]
    for part in re.split("(?<=/)", path):
        if lines[-1] and len(lines[-1] + part) > room:
            lines.append("")
        lines[-1] += part
    return [plain(line, style) for line in lines]


def _ranking(subject: str) -> Table:
    table = bare_table(">#", "Risk", subject)
    table.columns[1].no_wrap = True
    return table


def _files(files: Sequence[RankedFile], room: int) -> Table:
    table = _ranking("File, its riskiest function, and what stands out")
    for file in files:
        lines = _folded(file.source.path, room, "bold")
        if file.functions:
            riskiest = file.functions[0].function
            where = f", {riskiest.place}: {file.standout}"
            lines.append(Text.assemble(plain(riskiest.name, "cyan"), where))
        if file.briefs:
            lines.append(plain(", ".join(file.briefs[:_MOST_REASONS]), "dim"))
        table.add_row(str(file.rank), risk_bar(file.risk), Text("\n").join(lines))
    return table


def _functions(functions: Sequence[RankedFunction], room: int) -> Table:
    table = _ranking("Function, its place, and what stands out")
    for rank, (path, function, risk, standout) in enumerate(functions, 1):
        place = f"{path}, {function.place}" if function.cell else f"{path}:{function.start_line}"
        lines = [
            plain(function.name, "bold"),
            *_folded(place, room, "cyan"),
            plain(standout, "dim"),
        ]
        table.add_row(str(rank), risk_bar(risk), Text("\n").join(lines))
    return table
