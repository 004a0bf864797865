"""What the commands on labels have to report."""

from typing import NamedTuple

from defectscan.labels.file import Label


class Added(NamedTuple):
    label: Label
    replaced: tuple[Label, ...]


class Listing(NamedTuple):
    labels: list[Label]
    # By line: why a label is not used, and where its code stands if that has moved.
    unused: dict[int, str]
    moved: dict[int, str]
    # The lines of users' labels of functions that have been changed or deleted since.
    changed: set[int]
    notes: list[str]


class Mined(NamedTuple):
    fixes: int
    # The labels that are new.
    defective: int
    clean: int
    # How long a clean function lay untouched, or 0 if history is too short to tell.
    days: int
    notes: tuple[str, ...]
