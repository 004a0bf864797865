"""Where a test is missing: the fixes that added none, and the lines that none runs."""

from collections.abc import Sequence

from defectscan.history.dates import YEAR
from defectscan.history.records import History, Touch
from defectscan.history.verdicts.standing import as_ranges
from defectscan.ranking.advice.records import Advice, advise, called
from defectscan.ranking.records import RankedFile, RankedFunction
from defectscan.wording import MOST_NAMED, line_ranges, listed

_MOST_RANGES = 6
_SHORT_ID = 8


def fixes_with_tests(history: History | None) -> set[str]:
    """Their lead commits' ids. A pull request may bring its test in a commit of its own."""
    return {edit.lead.id for edit in history.edits if edit.changes_a_test} if history else set()


def fixes_without_tests(
    subject: RankedFile | RankedFunction, fixes: Sequence[Touch], history: History | None
) -> list[Advice]:
    """Nobody goes back to test a fix of years ago, or one whose code is gone."""
    if history is None:
        return []
    with_tests = fixes_with_tests(history)
    standing = [fix for fix in fixes if fix.wrote and history.now - fix.edit.commit.time < YEAR]
    bare = [fix for fix in standing if fix.edit.lead.id not in with_tests]
    if not bare:
        return []
    first, lines = bare[0].edit.lead, as_ranges(bare[0].wrote)
    text = (
        f"Write a test for {line_ranges(lines, MOST_NAMED)}. The fix {first.id[:_SHORT_ID]}, "
        f'"{first.subject}", came with none'
    )
    text += f", nor did {len(bare) - 1:,} more of the last year." if bare[1:] else "."
    return [advise("fixes-without-tests", text, subject, lines, [f.edit.lead.id for f in bare])]


def untested_lines(subject: RankedFunction, fixes: Sequence[Touch]) -> list[Advice]:
    if not (ranges := subject.untested):
        return []
    name = called(subject.function)
    text = f"Test {line_ranges(ranges, _MOST_RANGES)} of {name}, which no test runs."
    commits = [
        fix.edit.lead.id
        for fix in fixes
        if any(first <= line <= last for first, last in ranges for line in fix.wrote)
    ]
    if commits:
        ids = listed([commit[:_SHORT_ID] for commit in commits], MOST_NAMED)
        text += f" The {'fix' if len(commits) == 1 else 'fixes'} {ids} wrote code there."
    return [advise("untested-lines", text, subject, ranges, commits)]
