"""From the patches of a commit's files to what the commit did to their lines."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from defectscan.change.diff.functions import link_functions
from defectscan.change.diff.hunks import Hunk, Run, read_hunks
from defectscan.change.diff.layout import link_layout, link_lines, only_raises_a_version
from defectscan.change.diff.lexing import settle_by_tokens
from defectscan.change.diff.moves import link_moves
from defectscan.change.diff.pieces import pieces_of
from defectscan.change.diff.records import FileDiff, FileSide
from defectscan.change.diff.syntax import syntax_of
from defectscan.git.log import Change
from defectscan.git.objects import BlobReader
from defectscan.git.patches import Patch

# Only a program changes one file in more places than this, and comparing them would take seconds.
_MOST_HUNKS = 10_000


class Diff(NamedTuple):
    # One for each change, or None where a version of the file is missing or too large.
    files: list[FileDiff | None]
    # The lines of code that were added or deleted, and a checksum of their text and files' paths.
    lines: int
    checksum: int


def compare(
    changes: Sequence[Change], patches: Sequence[Patch | None], blobs: BlobReader | None = None
) -> Diff:
    """With `blobs`, a lexer checks wherever a pattern would claim that no code changed."""
    files: dict[int, tuple[Patch, list[Hunk]]] = {}
    for index, (change, patch) in enumerate(zip(changes, patches, strict=True)):
        if patch and patch.hunks is not None and patch.hunks.count(b"\n@@ ") <= _MOST_HUNKS:
            files[index] = patch, read_hunks(patch.hunks, syntax_of(change.path), index)
    # Some projects raise their version number with every fix, which is no fault of its file.
    in_passing = {index for index, (_, hunks) in files.items() if only_raises_a_version(hunks)}
    unexplained: list[Hunk] = []
    checksum = 0
    for index, (_, hunks) in files.items():
        change = changes[index]
        if index in in_passing and len(in_passing) < len(files):
            for hunk in hunks:
                link_lines(hunk, is_edit=False)
            continue
        code = (b"".join(run.code) for hunk in hunks for run in hunk)
        checksum = zlib.crc32(b"\n".join([ascii(change.path).encode(), *code]), checksum)
        syntax = syntax_of(change.path)
        unsettled = settle_by_tokens(hunks, syntax, change, blobs) if blobs else hunks
        unexplained += link_layout(unsettled, syntax)
    link_moves(unexplained)
    link_functions(unexplained)
    diffs = {index: _file_diff(*file) for index, file in files.items()}
    lines = sum(p.edited for diff in diffs.values() for p in (*diff.old.pieces, *diff.new.pieces))
    return Diff([diffs.get(index) for index in range(len(changes))], lines, checksum)


def _file_diff(patch: Patch, hunks: Sequence[Hunk]) -> FileDiff:
    diff = FileDiff(FileSide(patch.old_size, [], []), FileSide(patch.new_size, [], []))
    for old, new in hunks:
        _add(diff.old, old, new)
        _add(diff.new, new, old)
    return diff


def _add(side: FileSide, run: Run, other: Run) -> None:
    side.hunks.append((run.start, len(run.code)))
    if run.code:
        side.pieces.extend(pieces_of(run, other))
