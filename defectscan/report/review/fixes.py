"""The words for what a change does to earlier fixes, in every format and in an agent's hook.

`quote` makes other people's text safe in the format at hand.
"""

from collections import Counter
from collections.abc import Callable, Sequence

from defectscan.gate.review.records import RewrittenFix
from defectscan.history.guards.records import NamedTest
from defectscan.report.formats.text import printable
from defectscan.wording import counted, listed, shortened

Quote = Callable[[str], str]

MOST_FIXES = 3
_MOST_TESTS = 2
_DROPS = {"deleted": "deletes", "skipped": "skips"}


def undone(fixes: Sequence[RewrittenFix]) -> list[RewrittenFix]:
    """For each fix that is undone, wholly or in part, the row that shows it."""
    return [fix for fix in fixes if fix.now]


def undone_text(fixes: Sequence[RewrittenFix], bold: Quote = str) -> list[str]:
    """A block of lines for each fix that is undone. No line starts with other people's text."""
    lines: list[str] = []
    for fix in undone(fixes)[:MOST_FIXES]:
        lines += [""] * bool(lines)
        subject = printable(shortened(fix.subject))
        lines += [bold(title(fix)), f"  {fix.commit[:10]}  {fix.date}  {subject}"]
        for sentence, code in changes(fix, printable):
            lines += [f"  {sentence}", *(printable(f"      {line}") for line in code)]
        lines += [f"  {sentence}" for sentence in tests(fix, printable)]
    return [*lines, *more_undone(fixes)]


def more_undone(fixes: Sequence[RewrittenFix]) -> list[str]:
    rest = [fix.commit[:10] for fix in undone(fixes)[MOST_FIXES:]]
    more = counted(len(rest), "more fix", "more fixes")
    return [f"It undoes {more}, wholly or in part: {listed(rest, MOST_FIXES)}."] if rest else []


def title(fix: RewrittenFix) -> str:
    verb = "reverts" if fix.revert else "undoes"
    return f"This change {verb} {'a fix' if fix.verdict == 'undone' else 'part of a fix'}."


def changes(fix: RewrittenFix, quote: Quote, with_line: bool = True) -> list[tuple[str, list[str]]]:
    """What an undone fix lost and what came back, each as a sentence and some lines of code."""
    assert fix.now
    place = quote(fix.function) if fix.function else "The top level"
    place += f", {quote(f'{fix.now.path}:{fix.now.line}')}," * with_line
    if fix.more_lost and not fix.lost:
        return [(f"{place} has lost {counted(fix.more_lost, 'line')} that the fix wrote.", [])]
    lost, restored = _cut(fix.lost, fix.more_lost), _cut(fix.restored, fix.more_restored)
    if lost and lost == restored:
        return [(f"{place} has a string from before the fix again:", restored)]
    if lost:
        return [(f"{place} no longer has:", lost), *[("It has again:", restored)] * bool(restored)]
    return [(f"{place} has again what the fix removed{':' if restored else '.'}", restored)]


def _cut(lines: list[str], more: int) -> list[str]:
    return [*lines, *[f"… and {counted(more, 'more line')}"] * bool(lines and more)]


def tests(fix: RewrittenFix, quote: Quote) -> list[str]:
    """Sentences on the tests that guard a fix."""

    def named(test: NamedTest) -> str:
        return f"{quote(f'{test.path}:{test.line}')}  {quote(test.name)}"

    dropped = [f"It also {_DROPS[test.how]} its test: {named(test)}" for test in fix.dropped_tests]
    skipped = {(test.path, test.name) for test in fix.dropped_tests}
    standing = [f"Run its test: {named(t)}" for t in fix.tests if (t.path, t.name) not in skipped]
    every = [*dropped, *standing]
    more = [f"It has {counted(len(every) - _MOST_TESTS, 'more test')}."] * bool(every[_MOST_TESTS:])
    return [*every[:_MOST_TESTS], *more] or list(filter(None, [fix.why_no_test]))


def other_fixes(fixes: Sequence[RewrittenFix], quote: Quote) -> list[str]:
    """A line for each fix that is reworked, and a count of the others that are not undone."""
    rows = list({fix.commit: fix for fix in reversed(fixes)}.values())[::-1]
    reworked = [fix for fix in rows if fix.verdict == "reworked"]
    lines = [_reworked(fix, quote) for fix in reworked[:MOST_FIXES]]
    return [*lines, *filter(None, [count_of(rows, len(reworked) - len(lines))])]


def _reworked(fix: RewrittenFix, quote: Quote) -> str:
    place = quote(fix.function or fix.path)
    test = f" (test: {quote(fix.tests[0].name)})" if fix.tests else ""
    return f"It reworks a fix in {place}: {fix.commit[:10]}  {quote(shortened(fix.subject))}{test}"


def count_of(rows: Sequence[RewrittenFix], more_reworked: int) -> str | None:
    verdicts = Counter(fix.verdict for fix in rows)
    counts = {
        f"reworks {counted(more_reworked, 'more fix', 'more fixes')}": more_reworked,
        f"keeps {counted(verdicts['kept'], 'earlier fix', 'earlier fixes')}": verdicts["kept"],
        f"deletes the code around {counted(verdicts['gone'], 'earlier fix', 'earlier fixes')}": (
            verdicts["gone"]
        ),
    }
    said = [words for words, count in counts.items() if count]
    return f"It {listed(said)}." if said else None
