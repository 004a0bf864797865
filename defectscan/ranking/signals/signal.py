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
    # The words for one file or function, by its index. None where there is nothing to say.
    words: Callable[[Facts, int], Words | None] = _no_words
    needs_history: bool = False


def of_its_file(signal: Signal, opening: str | None = None) -> Signal:
    """A file's signal, for each of its functions. Without an `opening` it has no words."""

    def words(facts: Facts, row: int) -> Words | None:
        said = signal.words(facts, int(facts.file_of[row])) if opening else None
        return said and Words(f"{opening} {said.text}", f"file: {said.brief}")

    return Signal(
        f"file_{signal.name}",
        lambda facts: facts.remember(signal.values)[facts.file_of],
        words,
        signal.needs_history,
    )
