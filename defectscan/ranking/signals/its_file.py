"""What a function takes from the file that holds it."""

import numpy as np

from defectscan.features import Floats
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.signal import Signal, Words


def of_its_file(signal: Signal, opening: str | None = None) -> Signal:
    """A file's signal, for each of its functions. Its words follow `opening`, or are not said."""

    def words(facts: Facts, row: int) -> Words | None:
        said = signal.words(facts, int(facts.file_of[row])) if opening else None
        return said and Words(f"{opening} {said.text}", f"file: {said.brief}")

    return Signal(
        f"file_{signal.name}",
        lambda facts: facts.remember(signal.values)[facts.file_of],
        words,
        signal.needs_history,
    )


def _fewness(facts: Facts) -> Floats:
    """The fewer functions share a file's fixes, the more fall to each."""
    return -np.log(np.bincount(facts.file_of)[facts.file_of])


FEW_IN_FILE = Signal("few_in_file", _fewness)
