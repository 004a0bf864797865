"""Labels that history implies: what a fix changed was defective, and what lay still is clean."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from operator import itemgetter

from defectscan.history.records import History
from defectscan.labels.evidence import Match, spellings
from defectscan.labels.file import Label, is_storable
from defectscan.records import TOP_LEVEL, Function, SourceFile

# A fix that changes more is mostly passing a change along, and the bug could be in any of them.
MOST_FUNCTIONS_IN_A_FIX = 5


def fixed_functions(edited: Iterable[tuple[SourceFile, Function]], parent: str) -> list[Match]:
    """`edited` holds what a fix changed, as it was in `parent`, the commit before the fix."""
    changed: list[Match] = []
    for file, own in groupby(edited, key=itemgetter(0)):
        changed += _mined(file, [function for _, function in own], parent, defective=True)
    # A fix in a function often needs one more import or constant at the top level.
    changed = [match for match in changed if match.label.function != TOP_LEVEL] or changed
    return changed if len(changed) <= MOST_FUNCTIONS_IN_A_FIX else []


def untouched_functions(history: History, since: int) -> list[Match]:
    """Those that no commit has edited since then. The order is shuffled, and repeatable."""
    touches = history.touches
    same: list[Match] = []
    recent = history.times[touches.edit] > since
    edited = set(touches.function[recent].tolist())
    # Where a version could not be read, an edit is known only to be the file's.
    unsure = set(touches.file[recent & (touches.added + touches.deleted == 0)].tolist())
    is_old, numbers = (history.function_births <= since).tolist(), count()
    for index, file in enumerate(history.files):
        numbered = zip(file.functions, numbers, strict=False)
        still = [function for function, n in numbered if is_old[n] and n not in edited]
        if index not in unsure:
            same += _mined(file, still, history.commit, defective=False)
    return sorted(same, key=lambda match: hashlib.sha256(match.label.target.encode()).digest())


def _mined(
    file: SourceFile, functions: Iterable[Function], commit: str, defective: bool
) -> Iterator[Match]:
    names = spellings(file)
    # Two closures on one line have no name that tells them apart.
    uses = Counter(names.values())
    for function in functions:
        label = Label(file.path, names[function], defective, commit, mined=True)
        if uses[label.function] == 1 and not function.is_test and is_storable(label):
            yield Match(label, (function,))
