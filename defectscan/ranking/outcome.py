"""The fixes that followed a snapshot, on its files and functions."""

from typing import NamedTuple

import numpy as np

from defectscan.features import Floats
from defectscan.history.activity import Indices
from defectscan.history.records import History


class LaterFixes(NamedTuple):
    # How many changed each file, and each function.
    file_fixes: Floats
    function_fixes: Floats
    # An entry for each function that each fix changed: the fix, numbered from 0, and the row.
    fix: Indices
    row: Indices

    @property
    def function_shares(self) -> Floats:
        """Each function's fixes, where a fix is shared out among the functions that it changed."""
        shares = 1 / np.bincount(self.fix)[self.fix]
        return np.bincount(self.row, shares, len(self.function_fixes)).astype(np.float64)


def later_fixes(future: History) -> LaterFixes:
    of_files, of_functions = future.file_activity, future.function_activity
    fixes = of_functions.is_fix
    return LaterFixes(
        of_files.total(of_files.is_fix),
        of_functions.total(fixes),
        np.unique(of_functions.fix[fixes], return_inverse=True)[1],
        of_functions.changed[fixes],
    )
