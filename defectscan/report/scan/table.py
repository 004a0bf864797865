"""A scan for a terminal or a pipe."""

import re
from collections.abc import Iterable, Sequence

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from defectscan.ranking.records import RankedFile, RankedFunction, Scan
from defectscan.report.formats.terminal import Screen, bare_table, grid, plain, render
from defectscan.report.scan.folders import FolderRow, figures, folder_tree, headings, weightiest
from defectscan.report.scan.headline import opening
from defectscan.report.scan.words import facts, first_omissions, labelled, tested, why, why_in_brief
from defectscan.wording import percent

_BAR = 10
_EIGHTHS = " ▏▎▍▌▋▊▉"
_COLOURS = ((0.5, "red"), (0.25, "yellow"), (0.0, "green"))
_MOST_REASONS = 3


def scan_table(scan: Scan, screen: Screen) -> str:
    if scan.folders is not None:
        table = _folders(scan, weightiest(folder_tree(scan.folders), scan.top), screen)
    else:
        table = _ranking(scan, screen)
    parts: list[RenderableType] = [*map(plain, opening(scan)), ""]
    if table.row_count:
        parts += [table, ""]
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


def _folded(text: str, after: str, room: int, style: str) -> list[Text]:
    """Lines break only after a separator, so that a file's name, or a reason, stays whole."""
    lines = [""]
    for part in re.split(f"(?<={after})", text):
        if lines[-1] and len(lines[-1] + part.rstrip()) > room:
            lines.append("")
        lines[-1] += part
    return [plain(line.rstrip(" "), style) for line in lines]


def _ranking(scan: Scan, screen: Screen) -> Table:
    """With coverage, the untested risk takes the place of the bar."""
    rows: Sequence[tuple[int, RankedFile | RankedFunction]]
    if scan.functions is None:
        subject = "File, its riskiest function, and why"
        # An order by untested risk is not that of the ranks.
        rows = [(n if scan.coverage else file.rank, file) for n, file in enumerate(scan.files, 1)]
    else:
        subject, rows = "Function, its place, and why", list(enumerate(scan.functions, 1))
    table = bare_table(">#", *((">Untested", ">Risk") if scan.coverage else ("Risk",)), subject)
    table.columns[1].no_wrap = True
    # What the number, the risks and the gaps between the columns leave.
    room = screen.width - len(str(rows[-1][0] if rows else 0)) - _BAR - 9
    for number, row in rows:
        lines = (
            _file_lines(row, room) if isinstance(row, RankedFile) else _function_lines(row, room)
        )
        lines += [plain(words, "magenta") for words in tested(row)]
        risks = [risk_bar(row.risk)]
        if row.untested_risk is not None:
            risks = [plain(percent(row.untested_risk), "bold"), plain(percent(row.risk))]
        table.add_row(str(number), *risks, Text("\n").join(lines))
    return table


def _file_lines(file: RankedFile, room: int) -> list[Text]:
    lines = _folded(file.path, "/", room, "bold")
    if riskiest := file.riskiest:
        where = f", {riskiest.function.place}: {why_in_brief(riskiest)}"
        lines.append(Text.assemble(plain(riskiest.function.name, "cyan"), where))
    if file.briefs:
        lines.append(plain(", ".join(file.briefs[:_MOST_REASONS]), "dim"))
    return lines


def _function_lines(ranked: RankedFunction, room: int) -> list[Text]:
    path, function = ranked.path, ranked.function
    place = f"{path}, {function.place}" if function.cell else f"{path}:{function.start_line}"
    name = [plain(function.name, "bold"), *(plain(f"({w})", "yellow") for w in labelled(ranked))]
    return [
        Text(" ").join(name),
        *_folded(place, "/", room, "cyan"),
        *_folded(why(ranked), "; ", room, "dim"),
    ]


def _folders(scan: Scan, rows: Sequence[FolderRow], screen: Screen) -> Table:
    table = bare_table(*(f">{heading}" for heading in headings(scan)), "Folder")
    for row in rows:
        name = plain(f"{row.name}/", "bold" if row.depth < 2 else "")
        table.add_row(
            *figures(row), Padding(name, (0, 0, 0, min(2 * row.depth, screen.width // 8)))
        )
    return table
