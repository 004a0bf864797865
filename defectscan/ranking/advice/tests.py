"""Where a test is missing: the fixes that added none, and the lines that none runs."""

from collections.abc import Sequence

from defectscan.history.records import Touch
from defectscan.ranking.advice.records import Advice, advise, called
from defectscan.ranking.records import RankedFile, RankedFunction
from defectscan.ranking.target import Target
from defectscan.records import as_ranges
from defectscan.wording import MOST_NAMED, line_ranges, listed

_MOST_RANGES = 6
_SHORT_ID = 8
# A fix that changed more functions than this changed most of them only in passing.
_MOST_FUNCTIONS = 3
# A test is asked for only where this share of the file's latest fixes came with one.
_LATEST_FIXES, _TESTED_SHARE = 10, 1 / 4


def fixes_without_tests(
    subject: Target, ranked: RankedFile | RankedFunction, recent: Sequence[Touch]
) -> list[Advice]:
    """`recent` are its fixes of the last year. Nobody goes back to test one of years ago."""
    standing = [fix for fix in _narrow(subject, recent) if fix.wrote]
    guards = subject.guards(standing)
    bare = [fix for fix in standing if guards[fix.edit.lead.id].came_with_test is False]
    if not (bare and _is_usually_tested(subject)):
        return []
    first, lines = bare[0].edit.lead, as_ranges(bare[0].wrote)
    text = (
        f"Write a test for {line_ranges(lines, MOST_NAMED)}. The fix {first.id[:_SHORT_ID]}, "
        f'"{first.subject}", came with none'
    )
    text += f", nor did {len(bare) - 1:,} more of the last year." if bare[1:] else "."
    return [advise("fixes-without-tests", text, ranked, lines, [f.edit.lead.id for f in bare])]


def _narrow(subject: Target, fixes: Sequence[Touch]) -> list[Touch]:
    return [fix for fix in fixes if len(subject.changed[fix.edit.lead.id]) <= _MOST_FUNCTIONS]


def _is_usually_tested(subject: Target) -> bool:
    """Whether the team tests this file's fixes. It does not test its settings or its scripts."""
    guards = subject.guards(_narrow(subject, subject.fixes_of(None))[:_LATEST_FIXES]).values()
    return sum(bool(each.came_with_test) for each in guards) >= _TESTED_SHARE * len(guards)


def untested_lines(ranked: RankedFunction, fixes: Sequence[Touch]) -> list[Advice]:
    if not (ranges := ranked.untested):
        return []
    name = called(ranked.function)
    text = f"Test {line_ranges(ranges, _MOST_RANGES)} of {name}, which no test runs."
    commits = [
        fix.edit.lead.id
        for fix in fixes
        if any(first <= line <= last for first, last in ranges for line in fix.wrote)
    ]
    if commits:
        ids = listed([commit[:_SHORT_ID] for commit in commits], MOST_NAMED)
        text += f" The {'fix' if len(commits) == 1 else 'fixes'} {ids} wrote code there."
    return [advise("untested-lines", text, ranked, ranges, commits)]
