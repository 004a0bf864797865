"""What a signal is: a number for each file or function, and the words that say it to a person."""

from collections.abc import Callable
from typing import NamedTuple

from defectscan.features import Floats
from defectscan.ranking.facts import Facts


class Words(NamedTuple):
    """Something that a manager understands and a developer can check."""

    text: str
    # The same for a narrow column.
    brief: str


def _no_words(facts: Facts, index: int) -> None:
    return None


class Signal(NamedTuple):
    # Its key in the weights.
    name: str
    # One value for each of `facts.files`, or for each of `facts.functions`.
    values: Callable[[Facts], Floats]
    # For one of them, by its index. None where there is nothing true and plain to say.
    words: Callable[[Facts, int], Words | None] = _no_words
    needs_history: bool = False
