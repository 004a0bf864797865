"""Where a test is missing: the fixes that added none, and the lines that none runs."""

from collections.abc import Sequence

from defectscan.history.records import History, Touch
from defectscan.ranking.advice.records import Advice, advise, called
from defectscan.ranking.records import RankedFile, RankedFunction
from defectscan.wording import MOST_NAMED, line_ranges, listed

_MOST_RANGES = 6
_SHORT_ID = 8


def fixes_with_tests(history: History) -> set[str]:
    """Their lead commits' ids. A pull request may bring its test in a commit of its own."""
    return {edit.lead.id for edit in history.edits if edit.changes_a_test}


def fixes_without_tests(
    subject: RankedFile | RankedFunction, fixes: Sequence[Touch], with_tests: set[str]
) -> list[Advice]:
    bare = [fix for fix in fixes if fix.edit.lead.id not in with_tests]
    if not bare:
        return []
    # A fix whose lines are gone may have no bug left to guard against.
    first = next((fix for fix in bare if fix.wrote), bare[0]).edit.lead
    which = f'{first.id[:_SHORT_ID]}, "{first.subject}"'
    start = f"Write one for {which}." if len(bare) == 1 else f"Start with one for {which}."
    whose, total = "its" if isinstance(subject, RankedFunction) else "the file's", len(fixes)
    if len(bare) < total:
        text = f"{len(bare):,} of {whose} {total:,} fixes added no test. {start}"
    elif total > 1:
        text = f"{whose.capitalize()} {total:,} fixes added no test. {start}"
    else:
        text = f"{whose.capitalize()} one fix added no test. {start}"
    commits = [fix.edit.lead.id for fix in bare]
    return [advise("fixes-without-tests", text, subject, commits=commits)]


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
