"""Packing the trace of one file for the cache, and joining the traces of many into tables."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, chain

import msgspec
import numpy as np

from defectscan.git.repository import for_git
from defectscan.history.activity import Integers
from defectscan.history.file_changes import FileChanges
from defectscan.history.line_owners import FILE
from defectscan.history.records import Tables, Touches
from defectscan.history.trace import LONG_AGO, Tracer
from defectscan.records import SourceFile

_COLUMNS = 6


class Trace(msgspec.Struct, array_like=True, gc=False):
    """What a `Tracer` found, as it is cached.

    A commit's number changes from one log to the next, so a commit is known here by its position
    among the commits that changed `paths`.
    """

    paths: list[bytes]
    # The digest of those commits. The trace holds for any log in which they have the same digest.
    stamp: bytes
    # Rows of 32-bit numbers: the commit, the owner, the lines added, the lines deleted, and where
    # the row's part of `lines` starts and ends.
    touches: bytes
    # Today's lines that each fix hit. Those that it did not write itself are negated.
    lines: bytes
    # The commit that first wrote the file, and then that of each function.
    births: bytes
    # A function, the commit that moved it, and its path before that.
    moves: list[tuple[int, int, bytes]]
    # `Tracer` explains these two.
    has_gap: bool
    is_lasting: bool


def pack_trace(tracer: Tracer, changes: FileChanges) -> Trace:
    paths = sorted(map(for_git, tracer.paths))
    numbers = changes.numbers(paths)
    position = {LONG_AGO: LONG_AGO} | {number: at for at, number in enumerate(numbers)}
    touches, lines = array("i"), array("i")
    for (edit, owner), edited in tracer.touches.items():
        start = len(lines)
        if edited.marks and changes.edits[edit].is_fix:
            marks, shown_as = set(edited.marks), tracer.today.shown_as
            hit = sorted([mark for mark in marks if mark > 0 or -mark not in marks], key=abs)
            lines.extend([shown_as[mark] if mark > 0 else -shown_as[-mark] for mark in hit])
        counts = edited.added, edited.deleted
        touches.extend([position[edited.commit], owner, *counts, start, len(lines)])
    return Trace(
        paths,
        changes.stamp(paths),
        touches.tobytes(),
        lines.tobytes(),
        array("i", [position[birth] for birth in tracer.births()]).tobytes(),
        [(function, position[commit], for_git(path)) for function, commit, path in tracer.moves],
        tracer.has_gap,
        tracer.is_lasting,
    )


def join_traces(
    files: Sequence[SourceFile], traces: Sequence[Trace], changes: FileChanges
) -> Tables:
    # The numbers of each file's commits, one file after another. Each file's are preceded by
    # LONG_AGO, so that the position -1 finds that.
    own_numbers = [[LONG_AGO, *changes.numbers(trace.paths)] for trace in traces]
    numbers = np.fromiter(chain.from_iterable(own_numbers), np.intp)
    first_number = _starts([len(own) for own in own_numbers]) + 1
    first_function = _starts([len(file.functions) for file in files])
    first_line = _starts([len(trace.lines) // 4 for trace in traces])
    edits = np.array([commit.edit for commit in changes.commits], dtype=np.int32)
    times = np.array([*(commit.time for commit in changes.commits), -np.inf])

    rows, file = _joined([trace.touches for trace in traces], _COLUMNS)
    position, owner, added, deleted, start, end = rows.T
    edit = edits[numbers[first_number[file] + position]]
    function = np.where(owner == FILE, -1, first_function[file] + owner)
    order = np.lexsort((function, owner == FILE, -edit, file))
    columns = edit, file, function, added, deleted, first_line[file] + start, first_line[file] + end

    positions, file = _joined([trace.births for trace in traces], 1)
    births = times[numbers[first_number[file] + positions[:, 0]]]
    is_of_file = np.diff(file, prepend=-1) > 0

    moves = defaultdict(list)
    for trace, own, first in zip(traces, own_numbers, first_function.tolist(), strict=True):
        for moved, at, path in trace.moves:
            moves[first + moved].append((changes.commits[own[at + 1]].edit, path))
    return Tables(
        Touches(*(column[order].astype(np.int32) for column in columns)),
        np.frombuffer(b"".join(trace.lines for trace in traces), np.int32),
        births[is_of_file],
        births[~is_of_file],
        moves,
    )


def _starts(sizes: Sequence[int]) -> Integers:
    return np.array([*accumulate(sizes, initial=0)][:-1], dtype=np.int32)


def _joined(parts: Sequence[bytes], columns: int) -> tuple[Integers, Integers]:
    """The rows of all the files, and for each row the index of its file."""
    sizes = [len(part) // (4 * columns) for part in parts]
    file = np.repeat(np.arange(len(parts), dtype=np.int32), sizes)
    return np.frombuffer(b"".join(parts), np.int32).reshape(-1, columns), file
