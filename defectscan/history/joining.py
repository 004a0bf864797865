"""One history from two, which have the same commits and different files."""

import numpy as np

from defectscan.history.records import History, Tables, Touches


def joined(one: History, other: History) -> History:
    known = {edit.commit.id: index for index, edit in enumerate(one.edits)}
    edits = [*one.edits, *(edit for edit in other.edits if edit.commit.id not in known)]
    known = {edit.commit.id: index for index, edit in enumerate(edits)}
    # The last entry keeps -1, the index of no edit, as it is.
    numbers = np.array([*(known[edit.commit.id] for edit in other.edits), -1], dtype=np.int32)
    ours, theirs, functions = one.tables, other.tables, len(one.function_births)
    shifted = other.touches._replace(
        edit=numbers[other.touches.edit],
        file=other.touches.file + len(one.files),
        function=np.where(other.touches.function < 0, -1, other.touches.function + functions),
        lines_end=other.touches.lines_end + len(ours.lines),
    )
    moves = {
        function + functions: [(int(numbers[edit]), path) for edit, path in own]
        for function, own in theirs.moves.items()
    }
    tables = Tables(
        Touches(*map(np.append, one.touches, shifted)),
        np.append(ours.lines, theirs.lines),
        np.append(ours.file_births, theirs.file_births),
        np.append(ours.function_births, theirs.function_births),
        ours.moves | moves,
    )
    files, notes = [*one.files, *other.files], list(dict.fromkeys(one.notes + other.notes))
    return History(one.commit, one.period, edits, files, tables, notes)
