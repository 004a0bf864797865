"""A scan as Markdown."""

from collections.abc import Iterable, Iterator, Sequence

from defectscan.ranking.records import FolderTotal, RankedFile, RankedFunction, Scan
from defectscan.report.formats.text import markdown_code
from defectscan.report.scan.folders import figures, folder_tree, headings, weightiest
from defectscan.report.scan.words import facts, headline, labelled, tested, why, why_in_brief
from defectscan.wording import percent


def scan_markdown(scan: Scan) -> str:
    if scan.folders is not None:
        table = _folders(scan, scan.folders)
    else:
        table = _files(scan) if scan.functions is None else _functions(scan, scan.functions)
    lines = ["## Defect risk", "", headline(scan, markdown_code), ""]
    lines += [*table, ""] if scan.total else []
    lines += [f"- **{heading}:** {text}" for heading, text in facts(scan)]
    for verb, omissions in (("Skipped", scan.skipped), ("In part", scan.partly_understood)):
        lines += [f"- {verb}: {markdown_code(f'{path}: {cause}')}" for path, cause in omissions]
    return "\n".join(lines) + "\n"


def _files(scan: Scan) -> Iterator[str]:
    yield from _header(_risk_headings(scan), ["File", "Riskiest function", "Why"])
    for number, file in enumerate(scan.files, 1):
        riskiest = ""
        if each := file.riskiest:
            name, place = markdown_code(each.function.name), each.function.place
            riskiest = f"{name}, {place}: {why_in_brief(each)}"
        # An order by untested risk is not that of the ranks.
        risks = _risks(number if scan.coverage else file.rank, file)
        reasons = ", ".join([*file.briefs, *tested(file)])
        yield _row([*risks, markdown_code(file.path), riskiest, reasons])


def _functions(scan: Scan, functions: Sequence[RankedFunction]) -> Iterator[str]:
    yield from _header(_risk_headings(scan), ["Function", "Place", "Why"])
    for number, each in enumerate(functions, 1):
        place = f"{markdown_code(each.path)}, {each.function.place}"
        reasons = "; ".join([*labelled(each), why(each), *tested(each)])
        yield _row([*_risks(number, each), markdown_code(each.function.name), place, reasons])


def _folders(scan: Scan, folders: Sequence[FolderTotal]) -> Iterator[str]:
    yield from _header(headings(scan), ["Folder"])
    for row in weightiest(folder_tree(folders), scan.top):
        yield _row([*figures(row), markdown_code(f"{row.total.path}/")])


def _risk_headings(scan: Scan) -> list[str]:
    return ["#", "Untested", "Risk"] if scan.coverage else ["#", "Risk"]


def _risks(number: int, ranked: RankedFile | RankedFunction) -> list[str]:
    risks = [risk for risk in (ranked.untested_risk, ranked.risk) if risk is not None]
    return [str(number), *map(percent, risks)]


def _header(numbers: Sequence[str], texts: Sequence[str]) -> Iterator[str]:
    yield _row([*numbers, *texts])
    yield "|" + "--:|" * len(numbers) + "---|" * len(texts)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
