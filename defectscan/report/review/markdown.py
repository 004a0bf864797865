"""The briefing in Markdown, for a comment on a pull request or a step's summary."""

from defectscan.gate.review.records import UNSEEN, Briefing, RewrittenFix
from defectscan.report.check.markdown import code, finding_blocks, table
from defectscan.report.formats.text import markdown_block
from defectscan.report.review import fixes, words
from defectscan.wording import shortened

_MOST_ROWS = 5
_MOST_FINDINGS = 10


def briefing_markdown(briefing: Briefing) -> str:
    briefing = briefing.on_branch or briefing
    rewritten = briefing.rewritten_fixes
    undone = [
        block for fix in fixes.undone(rewritten)[: fixes.MOST_FIXES] for block in _undone(fix)
    ]
    others = fixes.other_fixes(rewritten, code)
    if line := words.one_line(briefing, code):
        opening = ["### defectscan", *undone, *fixes.more_undone(rewritten), line]
        unseen = [UNSEEN] * (UNSEEN in briefing.notes)
        blocks = [*(opening if undone else [f"**defectscan:** {line}"]), *others, *unseen]
        return "\n\n".join(blocks) + "\n"
    blocks = [
        "### defectscan",
        *undone,
        *fixes.more_undone(rewritten),
        words.headline(briefing),
        *_functions(briefing),
        *others,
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


def _undone(fix: RewrittenFix) -> list[str]:
    subject = code(shortened(fix.subject))
    blocks = [f"**{fixes.title(fix)}** {fix.commit[:10]} of {fix.date}: {subject}"]
    for sentence, lines in fixes.changes(fix, code):
        blocks += [sentence, *[markdown_block(lines)] * bool(lines)]
    return [*blocks, *fixes.tests(fix, code)]


def _untested(briefing: Briefing) -> list[str]:
    rows = [
        (code(function.name), f"{words.untested_lines(function)} of {code(function.path)}")
        for function in words.untested(briefing)
    ]
    if not rows:
        return list(filter(None, [words.coverage_sentence(briefing)]))
    return ["**No test runs these changed lines.**", table(("Function", "Lines"), rows, _MOST_ROWS)]
