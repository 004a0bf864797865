"""`explain --brief` as text. No line is wrapped, so an agent reads it as a person does."""

from collections.abc import Iterator

from defectscan.gate.before_edit import Brief, FixToKeep
from defectscan.report.formats.terminal import Screen
from defectscan.report.formats.text import printable
from defectscan.wording import MOST_NAMED, counted, line_ranges, listed, percent, shortened

# With more fixes than this, their code would push the text past about fifteen lines.
_MOST_WITH_CODE = 2


def brief_text(brief: Brief, screen: Screen) -> str:
    return "".join(f"{printable(line)}\n" for line in _lines(brief))


def _lines(brief: Brief) -> Iterator[str]:
    place = f"{brief.function}, {brief.path}:{brief.line}" if brief.function else brief.path
    opening = f"{place}: risk {percent(brief.risk)}, {_past(brief)}."
    if not (brief.standing_fixes or brief.fixed_together):
        yield " ".join([opening, *_room(brief)])
        return
    yield opening
    for fix in brief.standing_fixes:
        yield f"  {fix.commit[:10]}  {fix.date}  {shortened(fix.subject)}"
        yield from _standing(fix, brief)
    if more := brief.standing_count - len(brief.standing_fixes):
        yield f"  and {more:,} older: 'defectscan fixes list' has them all."
    others = [f"{each.name} ({each.path}:{each.start_line})" for each in brief.fixed_together]
    if others:
        yield f"Often fixed together with {listed(others)}."
    yield from _room(brief)


def _past(brief: Brief) -> str:
    if brief.fixes_since is None:
        return "by its code alone"
    if not brief.fix_count:
        return f"no fix since {brief.fixes_since}"
    fixes = f"{counted(brief.fix_count, 'fix', 'fixes')} since {brief.fixes_since}"
    if brief.standing_count == brief.fix_count:
        return f"{fixes}, to be kept"
    return f"{fixes}, of which {brief.standing_count or 'none'} left code that still stands"


def _standing(fix: FixToKeep, brief: Brief) -> Iterator[str]:
    where = line_ranges(fix.lines, MOST_NAMED).capitalize()
    if fix.functions and not brief.function:
        where += f", in {listed(fix.functions, MOST_NAMED)}"
    tests = [f"Its test: {each.path}:{each.line}  {shortened(each.name)}" for each in fix.tests]
    guarded = tests[0] if tests else fix.why_no_test
    if brief.standing_count > _MOST_WITH_CODE or not (fix.code and brief.function):
        yield f"    {where}. {guarded}"
    else:
        yield from (f"    {where}:", *(f"      {line}" for line in fix.code), f"    {guarded}")


def _room(brief: Brief) -> Iterator[str]:
    if brief.tangle_allowed is not None:
        yield f"Its tangle is {brief.tangle:,}, and the gate allows {brief.tangle_allowed:,} more."
