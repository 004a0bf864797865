"""From the patches of a commit's files to what it did."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from defectscan.change.diff.functions import link_functions
from defectscan.change.diff.hunks import Hunk, Run, read_hunks
from defectscan.change.diff.layout import link_layout
from defectscan.change.diff.moves import link_moves
from defectscan.change.diff.pieces import pieces_of
from defectscan.change.diff.records import FileDiff, FileSide
from defectscan.change.diff.syntax import syntax_of
from defectscan.git.log import Change
from defectscan.git.patches import Patches

# Hardly a file that people write is larger, and one that a program writes may change every day.
LARGEST_VERSION = 2 << 20


class Diff(NamedTuple):
    # For each change, or None where a version of the file is missing or too large.
    files: list[FileDiff | None]
    # The lines of code that it added or deleted, and a checksum of their text and files' paths.
    lines: int
    checksum: int


def read_patches(patches: Patches, changes: Sequence[Change]) -> list[bytes | None]:
    # git stores a file's versions as steps from one to the next, and reads them fastest together.
    order = sorted(range(len(changes)), key=lambda index: changes[index].path)
    pairs = [(changes[index].old_blob, changes[index].new_blob) for index in order]
    found = dict(zip(order, patches.read(pairs, LARGEST_VERSION), strict=True))
    return [found[index] for index in range(len(changes))]


def compare(changes: Sequence[Change], patches: Sequence[bytes | None]) -> Diff:
    files: list[list[Hunk] | None] = []
    unexplained: list[Hunk] = []
    checksum = 0
    for index, (change, patch) in enumerate(zip(changes, patches, strict=True)):
        if patch is None:
            files.append(None)
            continue
        syntax = syntax_of(change.path)
        files.append(hunks := read_hunks(patch, syntax, index))
        unexplained += link_layout(hunks, syntax)
        name = ascii(change.path).encode()
        code = (b"".join(run.code) for hunk in hunks for run in hunk)
        checksum = zlib.crc32(b"\n".join([name, *code]), checksum)
    link_moves(unexplained)
    link_functions(unexplained)
    diffs = [None if hunks is None else _file_diff(hunks) for hunks in files]
    lines = sum(piece.edited for diff in diffs if diff for side in diff for piece in side.pieces)
    return Diff(diffs, lines, checksum)


def _file_diff(hunks: Sequence[Hunk]) -> FileDiff:
    diff = FileDiff(FileSide([], []), FileSide([], []))
    for old, new in hunks:
        _add(diff.old, old, new)
        _add(diff.new, new, old)
    return diff


def _add(side: FileSide, run: Run, other: Run) -> None:
    side.hunks.extend((run.start, len(run.code)))
    if run.code:
        side.pieces.extend(pieces_of(run, other))
