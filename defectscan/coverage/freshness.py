"""Whether a report was made of today's text of a file: by its lines, its functions and its age."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from defectscan.coverage.marks import UNLISTED, Marks, lists_every_line
from defectscan.coverage.reported import ReportedFile, ReportedFunction
from defectscan.git.changes import read_diff, read_disk_diff
from defectscan.git.objects import is_absent
from defectscan.pipeline.project import Project
from defectscan.records import TOP_LEVEL, Function, SourceFile

_NO_CODE = re.compile(r"\s*+(?:$|//|#\s|/\*(?!.*\*/\s*\S))")
# A line that is complete in itself, and so is no part of the head of a function below it.
_COMPLETE = re.compile(r"\s*(?:$|//|/\*|\*/)|.*[{};]\s*$")
# Source maps and macros put the odd line in a wrong place, also in a fresh report.
_STRAY_SHARE = 0.02
# A fresh report may misplace the odd function, such as one that a macro or the compiler wrote.
_MOVED_SHARE = 0.25
# Tools often list no line of a stub.
_STUB_LINES = 2


def fits(entry: ReportedFile, marks: Marks, text: Sequence[str], file: SourceFile) -> bool:
    return (
        lines_fit(marks, text)
        and _functions_fit(entry.functions, text, file)
        and (file.language != "Python" or _definitions_fit(marks, file))
    )


def lines_fit(marks: Marks, text: Sequence[str]) -> bool:
    """Some tools list the blank lines and comments between statements, but a run of listed lines
    starts and ends with code. Once lines are added or taken out above it, it soon does not."""
    # These count from 0, as `text` does.
    bounds = np.flatnonzero(np.diff(np.frombuffer(marks.lines + b"\0", np.uint8) != UNLISTED))
    firsts, lasts = bounds[::2].tolist(), (bounds[1::2] - 1).tolist()
    if firsts == [0] and any(map(_NO_CODE.match, text[: lasts[0] + 1])):
        # c8 lists every line, so it must have listed the last.
        return not any(map(str.strip, text[lasts[0] + 1 :]))
    edges = [text[line] for line in {*firsts, *lasts}]
    strays = list(filter(_NO_CODE.match, edges))
    if strays and lists_every_line(marks.lines, text):
        # Vitest 3 lists most comments too, but no blank line.
        strays = [line for line in strays if not line.strip()]
    return len(strays) <= _STRAY_SHARE * len(edges)


def _functions_fit(
    reported: Iterable[ReportedFunction], text: Sequence[str], file: SourceFile
) -> bool:
    """An edit moves all that is below it, so the last function tells the most."""
    namesakes = defaultdict(list)
    for function in file.functions:
        namesakes[function.name.rpartition(".")[2]].append(function)
    in_place: dict[str, bool] = {}
    last_is_in_place = True
    for each in sorted(reported, key=lambda each: each.line):
        if own := namesakes.get(name := each.name.rpartition(".")[2]):
            is_in_place = any(_is_in_place(each, function, text) for function in own)
            in_place[name] = in_place.get(name, False) or is_in_place
            # A compiler makes up methods, such as bridges, which share a real one's name.
            last_is_in_place = in_place[name]
    return last_is_in_place and list(in_place.values()).count(False) <= _MOVED_SHARE * len(in_place)


def _is_in_place(reported: ReportedFunction, function: Function, text: Sequence[str]) -> bool:
    if reported.last_line and not 0 <= function.end_line - reported.last_line <= 1:
        return False
    first, last = sorted((reported.line, function.start_line))
    if reported.line < function.start_line or reported.is_head:
        # Only decorators, types and parameters may stand between a head's start and its name.
        between = text[max(first - 1, 0) : last - 1]
        return reported.line <= function.end_line and not any(map(_COMPLETE.match, between))
    return reported.line <= function.end_line


def _definitions_fit(marks: Marks, file: SourceFile) -> bool:
    """coverage.py lists the `def` line of each function of which it lists any line."""
    listed = [
        marks.lines[function.start_line] != UNLISTED
        for function in file.functions
        if any(marks.lines[function.start_line + 1 : function.end_line + 1])
        and not function.name.endswith(">")
    ]
    # A tool that lists no such line says nothing by leaving them out.
    return all(listed) or not any(listed)


def ends_early(file: SourceFile, marks: bytes) -> bool:
    """Whether a function lies past the last listed line, as it does once code is added above."""
    last = len(marks.rstrip(bytes([UNLISTED]))) - 1
    return last > 0 and any(
        f.start_line > last and f.counts.lines > _STUB_LINES and f.name != TOP_LEVEL
        for f in file.functions
    )


def versions_before(project: Project, paths: Collection[str], time: float) -> dict[str, str]:
    """For those of the files that were edited after `time`, the blob that was committed by then.

    A checkout makes every file look new, so only one that also differs from that blob counts.
    """
    saved = {path for path in paths if _saved_at(project, path) > time}
    repository = project.repository
    if not saved or repository is None or not repository.find_commit("HEAD"):
        return {}
    then = repository.line("rev-list", "-1", "--first-parent", f"--min-age={int(time)}", "HEAD")
    if not then:
        return {}
    if project.revision:
        changes = read_diff(repository, then, project.revision)
    else:
        changes = read_disk_diff(repository, then)
    return {c.path: c.old_blob for c in changes if c.path in saved and not is_absent(c.old_blob)}


def _saved_at(project: Project, path: str) -> float:
    try:
        return os.stat(project.root / path).st_mtime
    except OSError:
        return float("inf")


def has_shifted(old: Sequence[str], new: Sequence[str], marks: Marks) -> bool:
    """Whether a line that `marks` lists in the old text has another number in the new one."""
    end = len(marks.lines.rstrip(bytes([UNLISTED]))) - 1
    differing = [n for n in range(max(end, 0)) if new[n : n + 1] != old[n : n + 1]]
    if not differing or len(old) != len(new):
        return bool(differing)
    moved = {old[n] for n in differing} & {new[n] for n in differing}
    return any(character.isalnum() for line in moved for character in line)
