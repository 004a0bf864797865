"""A scan as Markdown."""

from collections.abc import Iterator, Sequence

from defectscan.ranking.records import RankedFile, RankedFunction, Scan
from defectscan.report.formats.text import markdown_code
from defectscan.report.scan.words import facts, headline
from defectscan.wording import percent


def scan_markdown(scan: Scan) -> str:
    table = _files(scan.files) if scan.functions is None else _functions(scan.functions)
    lines = ["## Defect risk", "", headline(scan), "", *table, ""]
    lines += [f"- **{heading}:** {text}" for heading, text in facts(scan)]
    for verb, omissions in (("Skipped", scan.skipped), ("In part", scan.partly_understood)):
        lines += [f"- {verb}: {markdown_code(f'{path}: {why}')}" for path, why in omissions]
    return "\n".join(lines) + "\n"


def _files(files: Sequence[RankedFile]) -> Iterator[str]:
    yield "| # | Risk | File | Riskiest function | What stands out |"
    yield "|--:|--:|---|---|---|"
    for file in files:
        riskiest = ""
        if file.functions:
            function = file.functions[0].function
            riskiest = f"{markdown_code(function.name)}, {function.place}: {file.standout}"
        path, briefs = markdown_code(file.source.path), ", ".join(file.briefs)
        yield f"| {file.rank} | {percent(file.risk)} | {path} | {riskiest} | {briefs} |"


def _functions(functions: Sequence[RankedFunction]) -> Iterator[str]:
    yield "| # | Risk | Function | Place | What stands out |"
    yield "|--:|--:|---|---|---|"
    for rank, (path, function, risk, standout) in enumerate(functions, 1):
        name, place = markdown_code(function.name), f"{markdown_code(path)}, {function.place}"
        yield f"| {rank} | {percent(risk)} | {name} | {place} | {standout} |"
