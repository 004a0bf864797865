"""`explain --brief`: what someone who is about to edit a function or a file should know."""

from msgspec import Struct

from defectscan.gate.rule import Rule
from defectscan.gate.settings import Settings
from defectscan.history.dates import day_of
from defectscan.history.guards.records import NamedTest
from defectscan.history.verdicts.standing import standing_fixes
from defectscan.ranking.advice.records import NamedPlace, named_places
from defectscan.ranking.advice.together import partners_of
from defectscan.ranking.target import Target
from defectscan.records import SCHEMA, LineRange

# The newest of the fixes that stand are given in full, and the others are only counted.
_MOST_FIXES = 5
_MOST_TESTS = 3


class FixToKeep(Struct, frozen=True):
    commit: str
    date: str
    subject: str
    # The functions of this file that it changed.
    functions: list[str]
    # Where its code stands, and the first lines of that code, with each string as "...".
    lines: list[LineRange]
    code: list[str]
    tests: list[NamedTest]
    why_no_test: str | None


class Brief(Struct, frozen=True, kw_only=True):
    schema: int = SCHEMA
    path: str
    # Both are None for a whole file.
    function: str | None
    line: int | None
    risk: float
    # The number of its fixes since that day, and of those whose code still stands.
    fixes_since: str | None
    fix_count: int
    standing_count: int
    standing_fixes: list[FixToKeep]
    fixed_together: list[NamedPlace]
    # A function's tangle, and how much more of it one change may add and surely pass the gate.
    tangle: int | None
    tangle_allowed: int | None
    notes: list[str]


def brief(target: Target) -> Brief:
    project, path, function = target.project, target.file.path, target.function
    fixes = target.fixes_of(function)
    standing = standing_fixes(project, path, fixes)
    guards = target.guards(each.fix for each in standing[:_MOST_FIXES])
    rule = Rule(Settings(project.config, target.model), lambda _: True)
    partners = partners_of(function, fixes, target.changed) if function else {}
    return Brief(
        path=path,
        function=function.name if function else None,
        line=function.start_line if function else None,
        risk=(function or target.file).risk,
        fixes_since=target.fixes_since,
        fix_count=len(fixes),
        standing_count=len(standing),
        standing_fixes=[
            FixToKeep(
                commit=lead.id,
                date=day_of(lead.time),
                subject=lead.subject,
                functions=[f.name for at, f in target.changed[lead.id] if at == path],
                lines=lines,
                code=list(code.lines),
                tests=list(guards[lead.id].tests[:_MOST_TESTS]),
                why_no_test=guards[lead.id].why_none,
            )
            for fix, lines, code in standing[:_MOST_FIXES]
            for lead in [fix.edit.lead]
        ],
        fixed_together=named_places(partners),
        tangle=function.function.tangle if function else None,
        tangle_allowed=rule.room(function.function, function.fixes) if function else None,
        notes=target.notes,
    )
