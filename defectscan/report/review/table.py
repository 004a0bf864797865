"""The briefing for a terminal or a log. No line starts with other people's text."""

from collections.abc import Sequence

from defectscan.gate.review.records import BriefedFunction, Briefing
from defectscan.report.check.table import styled
from defectscan.report.formats.terminal import Screen
from defectscan.report.formats.text import printable
from defectscan.report.review import fixes, words
from defectscan.wording import counted

_MOST_FUNCTIONS = 5
_MOST_OF_A_LIST = 3
_HEADER = ("Lines", "Branches", "Risk", "Fixes")


def briefing_table(briefing: Briefing, screen: Screen) -> str:
    undone = fixes.undone_text(briefing.rewritten_fixes, lambda text: styled(text, "red", screen))
    others = fixes.other_fixes(briefing.rewritten_fixes, printable)
    if line := words.one_line(briefing, printable):
        sections = [undone, [line, *others]]
    else:
        sections = [
            undone,
            [words.headline(briefing)],
            _functions(words.edited(briefing), screen),
            others,
            _untested(briefing, screen),
            [*_gate(briefing, screen), *words.omissions(briefing, printable)],
        ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _functions(functions: Sequence[BriefedFunction], screen: Screen) -> list[str]:
    if not functions:
        return []
    shown = functions[:_MOST_FUNCTIONS]

    def row(cells: Sequence[str]) -> str:
        return "  ".join(cell.rjust(len(title)) for cell, title in zip(cells, _HEADER, strict=True))

    lines = [styled(f"{row(_HEADER)}  Read first", None, screen)]
    lines += [f"{row(words.cells(function))}  {_place(function)}" for function in shown]
    return [*lines, *_rest(len(functions) - len(shown), "function")]


def _untested(briefing: Briefing, screen: Screen) -> list[str]:
    functions = words.untested(briefing)
    if not functions:
        return list(filter(None, [words.coverage_sentence(briefing)]))
    lines = [
        printable(f"  {words.untested_lines(function)} of {function.path}, in {function.name}")
        for function in functions[:_MOST_OF_A_LIST]
    ]
    title = styled("No test runs these changed lines:", None, screen)
    return [title, *lines, *_rest(len(functions) - _MOST_OF_A_LIST, "function")]


def _gate(briefing: Briefing, screen: Screen) -> list[str]:
    verdict = briefing.verdict
    lines = [f"  {styled('FAIL', 'red', screen)}  {printable(f)}" for f in verdict.broken]
    findings = sorted(verdict.findings, key=lambda finding: finding.accepted is not None)
    for finding in findings[:_MOST_OF_A_LIST]:
        label = styled(*(("ACCEPTED", "green") if finding.accepted else ("FAIL", "red")), screen)
        why = finding.accepted or f"{finding.reasons[0]}. To pass, {finding.remedy}."
        text = f"{finding.function}  {finding.path}:{finding.line}: {why}"
        lines.append(f"  {label}  {printable(text)}")
    rest = _rest(len(findings) - _MOST_OF_A_LIST, "finding")
    return [words.gate_sentence(briefing), *lines, *rest]


def _place(function: BriefedFunction) -> str:
    return printable(f"{function.name}  {function.path}:{function.line}")


def _rest(count: int, noun: str, plural: str = "") -> list[str]:
    more = counted(count, f"more {noun}", plural and f"more {plural}")
    return [f"  and {more}"] * (count > 0)
