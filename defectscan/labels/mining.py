"""Labels that history implies: what a fix changed was defective, and what lay still is clean."""

import hashlib
from collections.abc import Iterable, Sequence

from defectscan.labels.evidence import Match, spelled
from defectscan.labels.file import Label, is_storable
from defectscan.records import TOP_LEVEL, Function, SourceFile

# A fix that changes more is mostly passing a change along, and the bug could be in any of them.
MOST_FUNCTIONS_IN_A_FIX = 5


def fixed_functions(pairs: Iterable[tuple[SourceFile, SourceFile]], parent: str) -> list[Match]:
    """`pairs` hold each file before a fix and after it. `parent` is the commit before it."""
    changed = [(old, function) for old, new in pairs for function in _split(old, new)[1]]
    # A fix in a function often needs one more import or constant at the top level.
    changed = [(file, f) for file, f in changed if f.name != TOP_LEVEL] or changed
    return [] if len(changed) > MOST_FUNCTIONS_IN_A_FIX else _mined(changed, True, parent)


def untouched_functions(pairs: Iterable[tuple[SourceFile, SourceFile]], head: str) -> list[Match]:
    """`pairs` hold each file at `head` and long before. The order is shuffled, and repeatable."""
    same = [(new, function) for new, old in pairs for function in _split(new, old)[0]]
    return sorted(
        _mined(same, False, head),
        key=lambda match: hashlib.sha256(match.label.target.encode()).digest(),
    )


def _split(file: SourceFile, other: SourceFile) -> tuple[list[Function], list[Function]]:
    """The functions of `file` that `other` has token for token, and the rest."""
    known = {(function.name, function.digest) for function in other.functions}
    functions = [function for function in file.functions if not function.is_test]
    return (
        [f for f in functions if (f.name, f.digest) in known],
        [f for f in functions if (f.name, f.digest) not in known],
    )


def _mined(
    functions: Sequence[tuple[SourceFile, Function]], defective: bool, commit: str
) -> list[Match]:
    matches = (
        Match(Label(file.path, spelled(file, function), defective, commit, True), (function,))
        for file, function in functions
    )
    return [match for match in matches if is_storable(match.label)]
