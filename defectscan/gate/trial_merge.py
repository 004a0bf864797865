"""GitHub checks out a trial merge of a pull request, but shows the files as its branch has them.

So what people read there names the branch's paths and lines. SARIF does not, since code scanning
maps them itself, and GitLab's report does not, since a merge request shows the merged files.
"""

from contextlib import suppress
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from defectscan.errors import UnmeasurableError
from defectscan.gate.findings import block_lines
from defectscan.gate.opening import OpenChange
from defectscan.gate.records import Finding
from defectscan.gate.review.records import BriefedFunction, Briefing, Place, RewrittenFix
from defectscan.git.changes import read_diff
from defectscan.history.guards.records import NamedTest
from defectscan.history.verdicts.comparison import line_in

_Record = TypeVar("_Record", bound=Struct)
_Placed = TypeVar("_Placed", Finding, BriefedFunction, Place, NamedTest)


class BranchView:
    """Gives copies of a trial merge's records, with the paths and lines of its branch."""

    def __init__(self, change: OpenChange) -> None:
        self._contents = change.gate.contents
        diff = read_diff(change.gate.repository, change.shown, change.after.revision)
        self._differing = {file.path: file for file in diff if file.status != "A"}

    def briefing(self, briefing: Briefing) -> Briefing:
        functions = list(map(self._function, briefing.functions))
        fixes = list(map(self._fix, briefing.rewritten_fixes))
        return _copy(briefing, functions=functions, rewritten_fixes=fixes)

    def finding(self, finding: Finding) -> Finding:
        shown = self._placed(finding)
        if block := finding.block:
            first, last = (self._line(finding.path, n) for n in (block.start_line, block.end_line))
            shown.block = replace(block, start_line=first, end_line=last)
            words = block_lines(block), block_lines(shown.block)
            shown.reasons = [reason.replace(*words) for reason in finding.reasons]
            shown.remedy = finding.remedy.replace(*words)
        return shown

    def _function(self, function: BriefedFunction) -> BriefedFunction:
        shown, path = self._placed(function), function.path
        shown.untested = [(self._line(path, a), self._line(path, b)) for a, b in function.untested]
        return shown

    def _fix(self, fix: RewrittenFix) -> RewrittenFix:
        tests = list(map(self._placed, fix.tests))
        return _copy(fix, now=fix.now and self._placed(fix.now), tests=tests)

    def _placed(self, record: _Placed) -> _Placed:
        if not (file := self._differing.get(record.path)):
            return _copy(record)
        return _copy(record, path=file.old_path, line=self._line(record.path, record.line))

    def _line(self, path: str, line: int) -> int:
        if file := self._differing.get(path):
            with suppress(UnmeasurableError):
                merged, own = map(self._contents.lines, (file.new_blob, file.old_blob))
                return line_in(merged, own, line)
        return line


def _copy(record: _Record, **changes: Any) -> _Record:
    """With the details that are no fields, which `replace` leaves out."""
    copy = replace(record, **changes)
    if details := getattr(record, "__dict__", None):
        vars(copy).update(details)
    return copy
