"""How training moved the top of the list of functions."""

import numpy as np
from msgspec import Struct

from defectscan.history.activity import Indices
from defectscan.ranking.evidence import Evidence
from defectscan.ranking.risks import assess

TOP = 20


class RankChange(Struct, frozen=True):
    path: str
    name: str
    line: int
    # Its place among all the project's functions, from 1.
    before: int
    after: int


def top_changes(before: Evidence, after: Evidence) -> list[RankChange]:
    """The functions that are in the top twenty before or after, and changed their place."""
    old, new = _places(before), _places(after)
    rows = np.flatnonzero((np.minimum(old, new) <= TOP) & (old != new))
    changes = [
        RankChange(
            after.files[after.file_of.item(row)].path,
            after.functions[row].name,
            after.functions[row].start_line,
            int(old[row]),
            int(new[row]),
        )
        for row in rows.tolist()
    ]
    return sorted(changes, key=lambda change: change.after)


def _places(evidence: Evidence) -> Indices:
    order = np.argsort(-assess(evidence).functions.log_odds, kind="stable")
    places: Indices = np.argsort(order) + 1
    return places
