"""How what a project has learned changes the order of its risks, and leaves their level."""

import numpy as np

from defectscan.features import Floats


def reordered(shipped: Floats, own: Floats, members: int) -> Floats:
    """The `shipped` scores, dealt out again in the order of the `own` ones.

    Rows that tie in `own` get the mean of their places. Only the first `members` rows are dealt
    to. Each later one is a guest, which is placed among them and moves none.
    """
    if not members:
        return shipped
    levels, sizes = np.unique(own[:members], return_counts=True)
    dealt = np.add.reduceat(np.sort(shipped[:members]), np.cumsum(sizes) - sizes) / sizes
    scores: Floats = np.interp(own, levels, dealt)
    return scores
