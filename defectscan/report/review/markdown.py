"""The briefing in Markdown, for a comment on a pull request or a step's summary."""

from defectscan.gate.review.records import Briefing
from defectscan.report.check.markdown import code, finding_blocks, table
from defectscan.report.review import words
from defectscan.wording import counted

_MOST_ROWS = 5
_MOST_FINDINGS = 10


def briefing_markdown(briefing: Briefing) -> str:
    if line := words.one_line(briefing, code):
        return f"**defectscan:** {line}\n"
    blocks = [
        f"### defectscan\n\n{words.headline(briefing)}",
        *_functions(briefing),
        *_fixes(briefing),
        *_untested(briefing),
        f"**{words.gate_sentence(briefing)}**",
        *finding_blocks(briefing.verdict, _MOST_FINDINGS),
        *words.omissions(briefing, code),
    ]
    if briefing.notes:
        blocks.append(table(("Notes",), [(code(note),) for note in briefing.notes], _MOST_ROWS))
    return "\n\n".join(blocks) + "\n"


def _functions(briefing: Briefing) -> list[str]:
    rows = [
        (code(function.name), code(f"{function.path}:{function.line}"), *words.cells(function))
        for function in words.edited(briefing)
    ]
    header = ("Read first", "Place", "Lines changed", "Branches", "Risk", "Fixes in a year")
    return [table(header, rows, _MOST_ROWS)] if rows else []


def _fixes(briefing: Briefing) -> list[str]:
    rows = [
        (code(fix.subject), fix.commit[:10], fix.date, words.fix_places([fix, *rest], code))
        for fix, *rest in words.by_fix(briefing)
    ]
    fixes = counted(len(rows), "earlier fix", "earlier fixes")
    return [
        f"**It rewrites or deletes lines of {fixes}.** Check that what each one mended stays so.",
        table(("Fix", "Commit", "Date", "In the base"), rows, _MOST_ROWS),
    ] * bool(rows)


def _untested(briefing: Briefing) -> list[str]:
    rows = [
        (code(function.name), f"{words.untested_lines(function)} of {code(function.path)}")
        for function in words.untested(briefing)
    ]
    if not rows:
        return list(filter(None, [words.coverage_sentence(briefing)]))
    return ["**No test runs these changed lines.**", table(("Function", "Lines"), rows, _MOST_ROWS)]
