"""The list of fixes, as text and as JSON."""

import textwrap
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import asdict

from defectscan.history.dates import day_of
from defectscan.history.fixes.listing import FixList, ListedCommit
from defectscan.report.formats.machine import render_json
from defectscan.report.formats.terminal import Screen
from defectscan.report.formats.text import printable
from defectscan.wording import counted

_MOST_FUNCTIONS = 8
_MOST_TESTS = 3
_INDENT = " " * 12


def fixes_json(found: FixList, with_others: bool) -> str:
    commits = [
        {
            "commit": each.commit.id,
            "date": day_of(each.commit.time),
            "subject": each.commit.subject,
            "fix": each.is_fix,
            "why": each.why,
            "parts": each.parts,
            "functions": [{"path": path, "name": name} for path, name in each.functions],
            "tests": [asdict(test) for test in each.guards.tests],
        }
        for each in found.commits
        if each.is_fix or with_others
    ]
    days = {"since": day_of(found.since), "functions_since": day_of(found.functions_since)}
    return render_json({**days, "commits": commits})


def fixes_text(found: FixList, with_others: bool, screen: Screen) -> str:
    shown = [each for each in found.commits if each.is_fix or with_others]
    lines = [line for each in shown for line in _lines(each, screen.width)]
    fixes = sum(each.is_fix for each in found.commits)
    summary = (
        f"{counted(fixes, 'fix', 'fixes')} and "
        f"{counted(len(found.commits) - fixes, 'other commit')} changed "
        f"{printable(found.target) or 'the source'} since {day_of(found.since)}."
    )
    if any(found.since <= each.commit.time < found.functions_since for each in shown):
        summary += f" Before {day_of(found.functions_since)} they are followed by file alone."
    if len(shown) < len(found.commits):
        summary += " Add --all to see why the others do not count."
    return "\n".join([*lines, *[""] * bool(lines), *textwrap.wrap(summary, screen.width), ""])


def _lines(entry: ListedCommit, width: int) -> Iterator[str]:
    commit = entry.commit
    yield f"{day_of(commit.time)}  {commit.id[:10]}  {printable(commit.subject)}"
    of_parts = f" of {len(entry.parts)} commits" if len(entry.parts) > 1 else ""
    details = [f"{f'A fix{of_parts}' if entry.is_fix else 'No fix'}: {entry.why}."]
    # Overloads share a name.
    functions = list(dict.fromkeys(entry.functions))
    for path, own in groupby(functions[:_MOST_FUNCTIONS], key=lambda pair: pair[0]):
        details.append(f"{path}: {', '.join(name for _, name in own)}")
    if more := len(functions[_MOST_FUNCTIONS:]):
        details.append(f"and {counted(more, 'more function')}")
    tests = entry.guards.tests
    details += [f"Test: {test.path}:{test.line}  {test.name}" for test in tests[:_MOST_TESTS]]
    if more := len(tests[_MOST_TESTS:]):
        details.append(f"and {counted(more, 'more test')}")
    details += filter(None, [entry.guards.why_none])
    wrapper = textwrap.TextWrapper(
        width, _INDENT, _INDENT + "  ", break_long_words=False, break_on_hyphens=False
    )
    for detail in details:
        yield from wrapper.wrap(printable(detail))
