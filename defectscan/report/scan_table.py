"""A scan for a terminal or a pipe."""

from collections.abc import Iterable, Sequence

from rich.table import Table
from rich.text import Text

from defectscan.ranking.records import RankedFile, RankedFunction, Scan
from defectscan.report.scan_words import facts, headline, unmeasured
from defectscan.report.terminal import Screen, bare_table, plain, render
from defectscan.wording import percent

_BAR = 10
_EIGHTHS = " ▏▎▍▌▋▊▉"
_COLOURS = ((0.5, "red"), (0.25, "yellow"), (0.0, "green"))
_MOST_REASONS = 3


def scan_table(scan: Scan, screen: Screen) -> str:
    ranking = _files(scan.files) if scan.functions is None else _functions(scan.functions)
    problems = [plain(line, "yellow") for line in unmeasured(scan.skipped, scan.partly_understood)]
    parts = (plain(headline(scan)), "", ranking, "") if ranking.row_count else ()
    return render(screen, *parts, fact_table(facts(scan)), *problems)


def risk_bar(risk: float) -> Text:
    whole, part = divmod(round(risk * _BAR * 8), 8)
    colour = next(colour for floor, colour in _COLOURS if risk >= floor)
    return Text(f"{percent(risk):>4} {'█' * whole + _EIGHTHS[part].strip():<{_BAR}}", style=colour)


def fact_table(rows: Iterable[tuple[str, str]]) -> Table:
    table = bare_table("", "")
    table.show_header = False
    table.columns[0].no_wrap = True
    for heading, text in rows:
        table.add_row(plain(heading, "bold"), plain(text))
    return table


def _ranking(subject: str) -> Table:
    table = bare_table(">#", "Risk", subject)
    table.columns[1].no_wrap = True
    return table


def _files(files: Sequence[RankedFile]) -> Table:
    table = _ranking("File, its riskiest function, and what stands out")
    for file in files:
        lines = [plain(file.source.path, "bold")]
        if file.functions:
            riskiest = file.functions[0].function
            where = f", {riskiest.place}: {file.standout}"
            lines.append(Text.assemble(plain(riskiest.name, "cyan"), where))
        if file.briefs:
            lines.append(plain(", ".join(file.briefs[:_MOST_REASONS]), "dim"))
        table.add_row(str(file.rank), risk_bar(file.risk), Text("\n").join(lines))
    return table


def _functions(functions: Sequence[RankedFunction]) -> Table:
    table = _ranking("Function, its place, and what stands out")
    for rank, (path, function, risk, standout) in enumerate(functions, 1):
        place = f"{path}, {function.place}" if function.cell else f"{path}:{function.start_line}"
        lines = [plain(function.name, "bold"), plain(place, "cyan"), plain(standout, "dim")]
        table.add_row(str(rank), risk_bar(risk), Text("\n").join(lines))
    return table
