"""The fixes that still stand in a function, for someone who is about to edit it."""

from collections.abc import Sequence
from typing import NamedTuple

from defectscan.change.versions import Contents
from defectscan.git.objects import make_object
from defectscan.history.records import Touch
from defectscan.history.verdicts.excerpts import Excerpt, excerpt
from defectscan.metrics.limits import MAX_BYTES
from defectscan.pipeline.project import Project
from defectscan.records import LineRange, as_ranges


class StandingFix(NamedTuple):
    fix: Touch
    # Where the code that it wrote stands.
    lines: list[LineRange]
    code: Excerpt


def standing_fixes(project: Project, path: str, fixes: Sequence[Touch]) -> list[StandingFix]:
    """Those of the `fixes` that wrote a line which the project's file at `path` still has."""
    standing = [fix for fix in fixes if fix.wrote]
    if not standing:
        return []
    data = project.tree.read(path, MAX_BYTES)
    file = Contents(project, lambda _: data).open(path, make_object(b"blob", data, "sha1")[0])

    def code(lines: Sequence[int]) -> Excerpt:
        return excerpt(file.lines, file.tokens, lines, file.language) if file else Excerpt()

    return [StandingFix(fix, as_ranges(fix.wrote), code(fix.wrote)) for fix in standing]
