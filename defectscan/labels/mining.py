"""Labels that history implies: what a fix changed was defective, and what lay still is clean."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator

from defectscan.labels.evidence import Match, spellings
from defectscan.labels.file import Label, is_storable
from defectscan.records import TOP_LEVEL, SourceFile

# A fix that changes more is mostly passing a change along, and the bug could be in any of them.
MOST_FUNCTIONS_IN_A_FIX = 5


def fixed_functions(pairs: Iterable[tuple[SourceFile, SourceFile]], parent: str) -> list[Match]:
    """`pairs` hold each file before a fix and after it. `parent` is the commit before it."""
    changed = [match for old, new in pairs for match in _mined(old, new, parent, defective=True)]
    # A fix in a function often needs one more import or constant at the top level.
    changed = [match for match in changed if match.label.function != TOP_LEVEL] or changed
    return changed if len(changed) <= MOST_FUNCTIONS_IN_A_FIX else []


def untouched_functions(pairs: Iterable[tuple[SourceFile, SourceFile]], head: str) -> list[Match]:
    """`pairs` hold each file at `head` and long before. The order is shuffled, and repeatable."""
    same = [match for new, old in pairs for match in _mined(new, old, head, defective=False)]
    return sorted(same, key=lambda match: hashlib.sha256(match.label.target.encode()).digest())


def _mined(file: SourceFile, other: SourceFile, commit: str, defective: bool) -> Iterator[Match]:
    """The functions of `file` that differ in `other`, as defective, or else the rest, as clean."""
    known = {(function.name, function.digest) for function in other.functions}
    names = spellings(file)
    # Two closures on one line have no name that tells them apart.
    uses = Counter(names.values())
    for function, name in names.items():
        differs = (function.name, function.digest) not in known
        label = Label(file.path, name, defective, commit, mined=True)
        if differs == defective and uses[name] == 1 and not function.is_test and is_storable(label):
            yield Match(label, (function,))
