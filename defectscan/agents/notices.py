"""The words for each thing that the hook can tell an agent."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from defectscan.agents.messages import Notice, Topic
from defectscan.agents.quoting import plain, quoted
from defectscan.change.edits import EditedFunction
from defectscan.gate.opening import OpenChange
from defectscan.gate.records import Finding
from defectscan.gate.review.records import RewrittenFix
from defectscan.history.records import History, Touch
from defectscan.records import Function, as_ranges
from defectscan.report.review import fixes as words
from defectscan.wording import counted, line_ranges

_MOST_STANDING, _MOST_RANGES = 3, 2


def undone_fix(fix: RewrittenFix) -> Notice:
    sentence, code = words.changes(fix, quoted)[0]
    extent = "" if fix.verdict == "undone" else ", in part"
    lines = [
        f"- {fix.commit[:10]} {fix.date} {quoted(fix.subject)}{extent}",
        f"  {sentence}",
        *(f"    {quoted(line)}" for line in code),
        *(f"  {sentence}" for sentence in words.tests(fix, quoted)),
    ]
    return Notice(Topic.UNDONE, fix.commit, lines)


def tangle(finding: Finding) -> Notice:
    place = f"{quoted(finding.function)}, {quoted(f'{finding.path}:{finding.start_line}')}"
    lines = [f"- {place}: {plain(finding.reasons[0], 200)}. To pass, {finding.remedy}."]
    return Notice(Topic.TANGLE, f"{finding.path}:{finding.function}", lines)


def on_branch(notice: Notice, branch: str) -> Notice:
    first, *rest = notice.lines
    return notice._replace(lines=[first, f"  On the branch {quoted(branch)}.", *rest])


def standing_fixes(
    subject: str, change: OpenChange, history: History, edit: EditedFunction, fixes: Sequence[Touch]
) -> Notice:
    """`fixes` have their lines as the base has them. Those that the edit rewrote come first."""
    # Imported here, since most edits have nothing new to tell.
    from defectscan.history.guards.find import find_guards

    today = _todays_lines(change, edit)
    shown = sorted(fixes, key=lambda fix: today.keys() >= set(fix.wrote))[:_MOST_STANDING]
    guards = find_guards(change.after, history.edits, [fix.edit.lead.id for fix in shown])
    lines = [f"- {quoted(edit.function.name)} in {quoted(edit.path)}"]
    for fix in shown:
        left = as_ranges(today[line] for line in fix.wrote if line in today)
        where = line_ranges(left, _MOST_RANGES) if left else "whose lines you changed"
        line = f"  {fix.edit.lead.id[:10]} {quoted(fix.edit.lead.subject)}, {where}."
        for test in guards[fix.edit.lead.id].tests[:1]:
            line += f" Test: {quoted(f'{test.path}:{test.line}')} {quoted(test.name)}"
        lines.append(line)
    if more := len(fixes) - len(shown):
        lines.append(f"  `defectscan explain --brief` has {counted(more, 'more', 'more')}.")
    return Notice(Topic.STANDING, subject, lines)


def _todays_lines(change: OpenChange, edit: EditedFunction) -> dict[int, int]:
    """For each line of the function that the change left as it was, its number now."""
    assert edit.was
    old_path, old = edit.was
    files = change.files.by_parent[0]
    before = next(each.before for each in files if each.before and each.before.path == old_path)
    after = next(each.after for each in files if each.after and each.after.path == edit.path)
    matcher = SequenceMatcher(None, _body(before.lines, old), _body(after.lines, edit.function))
    return {
        old.start_line + a + step: edit.function.start_line + b + step
        for a, b, size in matcher.get_matching_blocks()
        for step in range(size)
    }


def _body(lines: Sequence[str], function: Function) -> list[str]:
    return [line.strip() for line in lines[function.start_line - 1 : function.end_line]]
