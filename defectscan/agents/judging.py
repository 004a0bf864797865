"""Judging the agent's work: the fixes that it undoes or comes near, and the gate's findings.

The work is compared with the turn's start. After a pull or a checkout it is also compared with each
commit that was brought, and only what shows against all of them is the agent's.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

from defectscan.agents import notices, own_work
from defectscan.agents.borrowed import Side, borrowed_files
from defectscan.agents.messages import Notice, Outcome, Topic
from defectscan.agents.watching import Watch
from defectscan.change.disk import Start
from defectscan.change.edits import function_at
from defectscan.gate.opening import OpenChange, open_change
from defectscan.gate.range import Request
from defectscan.gate.review.records import RewrittenFix
from defectscan.gate.review.rewritten import Rewritten, add_tests, rewritten_fixes
from defectscan.git.changes import is_reached
from defectscan.git.repository import Repository
from defectscan.history.records import Touch
from defectscan.pipeline.project import Location, Options
from defectscan.ranking.workspace import Workspace
from defectscan.records import TOP_LEVEL, Function
from defectscan.report.review.fixes import undone

# Where borrowed work conflicts with the start, the agent has chosen between them. It answers for a
# fix that it dropped there, and not for a tangle that it kept.
_SIDE_OF_A_CONFLICT: dict[Topic, Side] = {Topic.TANGLE: "theirs", Topic.UNDONE: "ours"}


class _Comparison(NamedTuple):
    change: OpenChange
    rewritten: Rewritten


class WorkJudge(ExitStack):
    """For one work tree and one event. `is_told` says whether the agent has heard of a subject."""

    def __init__(
        self,
        repository: Repository,
        start: own_work.TurnStart,
        brought: Sequence[str],
        is_told: Callable[[Topic, str], bool],
    ) -> None:
        super().__init__()
        self._repository, self._start, self._is_told = repository, start, is_told
        self._brought = brought
        # The commit that holds the work, or None if that is on disk.
        self._tip: str | None = None
        # By path, the lines that matter in each file of an edit, once it has been judged.
        self.watches: dict[str, list[Watch]] = {}
        self._workspace = Workspace(Location(repository.root, repository), Options())
        self.callback(self._workspace.rest)

    def after_edit(self, changed: Mapping[str, bytes | None]) -> Outcome:
        return self._without_borrowed(self._after_edit, changed)

    def at_stop(self, changed: Mapping[str, bytes | None]) -> Outcome:
        return self._without_borrowed(self._at_stop, changed)

    def of_left_branch(self, branch: own_work.LeftBranch) -> Outcome:
        self._tip = branch.tip
        outcome = self.at_stop(branch.changed)
        return outcome._replace(
            notices=[notices.on_branch(n, branch.name) for n in outcome.notices]
        )

    def _without_borrowed(
        self, judge: Callable[[Collection[str]], Outcome], changed: Mapping[str, bytes | None]
    ) -> Outcome:
        """Other branches are searched only if the agent would be blamed for something."""
        outcome, start = judge(changed), self._start
        for topic, side in _SIDE_OF_A_CONFLICT.items():
            others = [notice for notice in outcome.notices if notice.topic is not topic]
            if others == outcome.notices:
                continue
            if borrowed := borrowed_files(self._repository, start, self._brought, changed, side):
                self._start = start._replace(files=start.files | borrowed)
                # A commit can be compared only with another, so there such a file is not judged.
                again = judge(changed.keys() - borrowed if self._tip else changed)
                own = [notice for notice in again.notices if notice.topic is topic]
                outcome = outcome._replace(notices=[*own, *others])
                # The watches now count the lines of another start than the turn's.
                self.watches = {}
        return outcome

    def _after_edit(self, paths: Collection[str]) -> Outcome:
        compared = self._compare(paths)
        # A new file may be one that the agent has renamed through a shell.
        if compared and any(file.status == "A" for file in compared[0].change.diff):
            changed = own_work.changed_files(self._repository, self._start)
            if deleted := [path for path, content in changed.items() if content is None]:
                compared = self._compare(paths := [*paths, *deleted])
        if compared and not self._brought:
            self.watches = _watches(*compared[0])
        found = list(self._undone(compared))
        # The fix may have moved to a file that the agent wrote earlier.
        others = own_work.changed_files(self._repository, self._start) if found else {}
        if others.keys() - paths:
            still = {notice.subject for notice in self._undone(self._compare([*paths, *others]))}
            found = [notice for notice in found if notice.subject in still]
        return Outcome([*found, *self._standing(compared)], _gaps(compared))

    def _at_stop(self, paths: Collection[str]) -> Outcome:
        # Imported here, since the hook after an edit has no use for the gate.
        from defectscan.gate.check import judge_change

        compared = self._compare(paths)
        verdicts = [judge_change(change) for change, _ in compared]
        # After `git stash` the agent works on the committed code, and not on the person's version.
        start = self._start
        if verdicts and verdicts[0].failures and start.files.keys() & paths:
            carried = {path: start.files[path] for path in start.files.keys() & start.carried}
            verdicts.append(judge_change(self._open(Start(start.commit, carried), paths)))
        # On a branch that is left, a function may have come from a file that is not judged.
        if verdicts and verdicts[0].failures and self._tip:
            for base in list(map(Start, self._brought)) or [Start(start.commit)]:
                verdicts.append(judge_change(self._open(base, None)))
        failing = [{(each.path, each.start_line) for each in v.failures} for v in verdicts]
        tangles = [
            notices.tangle(finding)
            for verdict in verdicts[:1]
            for finding in verdict.failures
            if all((finding.path, finding.start_line) in places for places in failing)
        ]
        return Outcome([*self._undone(compared), *tangles], _gaps(compared))

    def _compare(self, paths: Collection[str]) -> list[_Comparison]:
        for commit in () if self._tip else self._brought:
            paths = set(paths) & own_work.not_brought(self._repository, self._start, commit)
        starts = [Start(self._start.commit, self._start.files), *map(Start, self._brought)]
        changes = [self._open(start, paths) for start in starts if paths]
        return [_Comparison(change, rewritten_fixes(change)) for change in changes]

    def _open(self, start: Start, paths: Collection[str] | None) -> OpenChange:
        request = Request(commits=self._tip, start=start, paths=paths)
        return self.enter_context(open_change(self._workspace, request))

    def _undone(self, compared: Sequence[_Comparison]) -> Iterator[Notice]:
        for change, rewritten in compared:
            fixes = [
                fix
                for fix in undone(rewritten.fixes)
                if not self._is_told(Topic.UNDONE, fix.commit) and self._is_agents(fix, compared)
            ]
            if fixes and rewritten.history:
                add_tests(change, rewritten.history, fixes)
                yield from map(notices.undone_fix, fixes)

    def _is_agents(self, fix: RewrittenFix, compared: Sequence[_Comparison]) -> bool:
        """Not if a commit that was brought has undone it already, or a checkout left it out."""
        if not self._brought:
            return True
        holds = partial(is_reached, self._repository, fix.commit)
        return holds([self._tip or "HEAD", *self._brought]) and all(
            fix.commit in {each.commit for each in undone(rewritten.fixes)}
            or not holds(change.parents)
            for change, rewritten in compared
        )

    def _standing(self, compared: Sequence[_Comparison]) -> Iterator[Notice]:
        """The newest history is that of the last comparison."""
        if not compared or not (history := compared[-1].rewritten.history):
            return
        change, rewritten = compared[-1]
        verdicts = {fix.commit: fix.verdict for fix in rewritten.fixes}
        edited = [{(e.path, e.function) for e in each.edits.functions} for each, _ in compared]
        for edit in change.edits.functions:
            is_agents = all((edit.path, edit.function) in functions for functions in edited)
            if not (edit.was and is_agents) or edit.function.name == TOP_LEVEL:
                continue
            fixes = history.fixes_of(*edit.was)
            subject = _subject(edit.was[1], fixes)
            standing = [
                fix
                for fix in fixes
                if fix.wrote and verdicts.get(fix.edit.lead.id, "kept") in ("kept", "reworked")
                if not self._is_told(Topic.UNDONE, fix.edit.lead.id)
            ]
            if standing and not self._is_told(Topic.STANDING, subject):
                yield notices.standing_fixes(subject, change, history, edit, standing)


def _subject(function: Function, fixes: Sequence[Touch]) -> str:
    """A function is known by its name and its fixes, wherever it stands."""
    return " ".join([function.name, *(fix.edit.lead.id for fix in fixes)])


def _watches(change: OpenChange, rewritten: Rewritten) -> dict[str, list[Watch]]:
    files, history = change.files, rewritten.history
    without_past = [omission.path for omission in files.left_out]
    without_past += [path for path, edit in files.edited.items() if edit.status == "A"]
    watches: dict[str, list[Watch]] = {path: [] for path in without_past}
    if history is None:
        return watches
    for file in history.files:
        own = watches[file.path] = [
            Watch(Topic.UNDONE.name, fix.edit.lead.id, [*fix.hit], [*{*fix.hit} - {*fix.wrote}])
            for fix in history.fixes_of(file.path)
        ]
        for function in file.functions:
            fixes = history.fixes_of(file.path, function)
            if function.name != TOP_LEVEL and any(fix.wrote for fix in fixes):
                span = range(function.start_line, function.end_line + 1)
                near = [f for f in file.functions if f.start_line < span.stop]
                near = [f for f in near if f.end_line >= span.start]
                lines = [line for line in span if function_at(near, line) is function]
                own.append(Watch(Topic.STANDING.name, _subject(function, fixes), lines, lines))
    return watches


def _gaps(compared: Sequence[_Comparison]) -> list[str]:
    """Why a part of the work could not be judged."""
    return [
        gap
        for change, rewritten in compared[:1]
        for gap in (
            *rewritten.notes,
            *(f"{file.path} cannot be measured: {file.failure}." for file in change.files.failed),
        )
    ]
