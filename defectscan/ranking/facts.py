"""What signals are made from: a project's files and functions, their code and their past."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, chain

import numpy as np

from defectscan.features import Counts, Floats
from defectscan.history.activity import Activity
from defectscan.history.records import History
from defectscan.model.scoring import Model
from defectscan.ranking.code import score_code
from defectscan.records import SourceFile


class Facts:
    """A file is known by its index in `files`, and a function by its row in `functions`.

    The first `own_files` files belong to the project, and so do the first `own_functions` rows.
    Any others are extra files: a rule leaves them out, but the user named them. They get a risk,
    and move no other file's. The history is that of the same files, in the same order.
    """

    def __init__(
        self, files: Sequence[SourceFile], own_files: int, model: Model, history: History | None
    ) -> None:
        self.files, self.own_files, self.history = files, own_files, history
        self.functions = [function for file in files for function in file.functions]
        sizes = [len(file.functions) for file in files]
        self.first_rows = [0, *accumulate(sizes)]
        self.own_functions = self.first_rows[own_files]
        self.file_of = np.repeat(np.arange(len(files)), sizes)
        counts = np.fromiter(chain.from_iterable(each.counts for each in self.functions), float)
        self._counts = counts.reshape(-1, len(Counts._fields))
        self.code = score_code(self._counts, self.file_of, len(files), self.own_functions, model)
        self._remembered: dict[Callable[[Facts], Floats], Floats] = {}

    def remember(self, values: Callable[["Facts"], Floats]) -> Floats:
        """`values(self)`, worked out once however many signals ask for it."""
        if values not in self._remembered:
            self._remembered[values] = values(self)
        return self._remembered[values]

    def count(self, name: str) -> Floats:
        """One field of `Counts`, for each function."""
        return self._counts[:, Counts._fields.index(name)]

    @cached_property
    def function_lines(self) -> Floats:
        return np.maximum(self.count("code_lines") + self.count("mixed_lines"), 1)

    @cached_property
    def function_tokens(self) -> Floats:
        return self.count("total_operators") + self.count("total_operands")

    def for_their_size(self, amounts: Floats) -> Floats:
        """The log of each function's amount over what is usual here for so many tokens.

        Both amounts are raised by 1, so that one commit to a tiny function does not count as many.
        """
        own = slice(self.own_functions)
        rate = amounts[own].sum() / max(self.function_tokens[own].sum(), 1)
        ratios: Floats = np.log1p(amounts) - np.log1p(rate * self.function_tokens)
        return ratios

    @property
    def past(self) -> History:
        """The history. Only a signal that has `needs_history` may ask for it."""
        assert self.history is not None
        return self.history

    @property
    def file_activity(self) -> Activity:
        return self.past.file_activity

    @property
    def function_activity(self) -> Activity:
        return self.past.function_activity
