"""The one file or function that a user asks about: its place in the ranking, and all its fixes."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from defectscan.errors import UserError
from defectscan.history.dates import day_of
from defectscan.history.guards.find import find_guards
from defectscan.history.guards.records import Guards
from defectscan.history.reading import read_whole_history
from defectscan.history.records import History, Touch
from defectscan.pipeline.locate import find_function, measure_named
from defectscan.pipeline.scope import narrow, scope_of
from defectscan.ranking.overlay import read_overlay, refuse_bad_reports
from defectscan.ranking.records import RankedFunction
from defectscan.ranking.state import model_of
from defectscan.ranking.workspace import Workspace
from defectscan.records import Function


class ExplainOptions(NamedTuple):
    method: str | None = None
    with_history: bool = True
    coverage: Sequence[Path] = ()


class FunctionPlace(NamedTuple):
    path: str
    function: Function


class Target:
    def __init__(
        self, workspace: Workspace, path: Path, name: str | None, options: ExplainOptions
    ) -> None:
        """`name` is that of a function in the file, or a line in it."""
        if os.path.isdir(path):
            raise UserError(f"{path} is a folder. Give a file, or rank it with 'defectscan scan'.")
        self.project = project = workspace.project
        scope = scope_of(project, [path])
        # A wrong name, a missing report or a damaged model is refused before the long work.
        named = measure_named(project, path)
        if name:
            find_function(named, name)
        refuse_bad_reports(options.coverage)
        self.model = model_of(project, options.method)
        state = workspace.state(project, options.with_history, scope.to_measure)
        [source] = shown = narrow(state.survey, scope).files
        state = state.with_extra_files(shown)
        overlay = read_overlay(project, shown, options.coverage)
        self.ranking = state.ranking(self.model).overlaid(overlay.coverage, overlay.labels)
        [self.index] = self.ranking.select(scope.holds)
        self.file = self.ranking.file(self.index)
        # None where the question is about the whole file.
        self.function = (
            self.ranking.find(source.path, find_function(source, name)) if name else None
        )
        # The ranking follows functions through a few years. This one goes all the way back.
        self.history = state.history and read_whole_history(project, shown, workspace.progress)
        doubts = [f"{named.path} is only partly understood: {named.doubt}."] if named.doubt else []
        gaps = self.history.notes if self.history and not self.history.is_whole else ()
        notes = (*state.notes, *gaps, *self.model.notes, *overlay.notes, *doubts)
        self.notes = list(dict.fromkeys(notes))

    @property
    def fixes_since(self) -> str | None:
        """The day from which its fixes are known."""
        return day_of(self.history.start) if self.history else None

    def fixes_of(self, function: RankedFunction | None) -> Sequence[Touch]:
        """Those of one of the file's functions, or else of the file. The newest come first."""
        own = function.function if function else None
        return self.history.fixes_of(self.file.path, own) if self.history else ()

    def guards(self, fixes: Iterable[Touch]) -> dict[str, Guards]:
        """The tests of each fix, by the id of its lead commit."""
        leads = [fix.edit.lead.id for fix in fixes]
        return find_guards(self.project, self.history.edits, leads) if self.history else {}

    @cached_property
    def changed(self) -> dict[str, list[FunctionPlace]]:
        """The functions that each of the file's fixes changed, by the id of its lead commit.

        Those of other files are known only as far back as the ranking follows them.
        """
        found: dict[str, list[FunctionPlace]] = defaultdict(list)
        leads = {fix.edit.lead.id for fix in self.fixes_of(None)}
        for history in filter(None, (self.history, self.ranking.evidence.history)):
            for lead, place in _changed_by(history, leads):
                if history is self.history or place.path != self.file.path:
                    found[lead].append(place)
        return found


def _changed_by(history: History, leads: set[str]) -> Iterator[tuple[str, FunctionPlace]]:
    edits, touches = history.edits, history.touches
    wanted = np.array([edit.is_fix and edit.lead.id in leads for edit in edits], dtype=bool)
    kept = wanted[touches.edit] & (touches.function >= 0)
    pairs = zip(touches.function[kept].tolist(), touches.edit[kept].tolist(), strict=True)
    places = [FunctionPlace(file.path, f) for file in history.files for f in file.functions]
    for row, lead in sorted({(row, edits[edit].lead.id) for row, edit in pairs}):
        yield lead, places[row]
