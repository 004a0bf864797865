"""All that is known of a project's files and functions before any weight is applied."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from defectscan.features import Floats
from defectscan.history.activity import Indices
from defectscan.history.records import History
from defectscan.model.scoring import Model
from defectscan.ranking.base_rate import BaseRate, base_rate
from defectscan.ranking.code import CodeScores
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.registry import STAGES, StageName
from defectscan.records import Function, SourceFile

# By each signal's name, its value for every file, or for every function.
Signals = dict[str, Floats]


class Evidence(NamedTuple):
    facts: Facts
    # The members that have a branch, or all if none has. They say what is usual here.
    usual: Indices
    file_signals: Signals
    function_signals: Signals
    # The project's own weights, by stage and signal, which reorder what the shipped ones give.
    joining: Mapping[str, Mapping[str, float]]
    # Both are None where the risks rest on the code alone.
    history: History | None
    base_rate: BaseRate | None

    @property
    def files(self) -> Sequence[SourceFile]:
        """The project's own files, then guests: named ones that a rule had left out."""
        return self.facts.files

    @property
    def members(self) -> int:
        return self.facts.members

    @property
    def functions(self) -> Sequence[Function]:
        """Those of all the files, in a row."""
        return self.facts.functions

    @property
    def file_of(self) -> Indices:
        return self.facts.file_of

    @property
    def function_lines(self) -> Floats:
        return self.facts.function_lines

    @property
    def code(self) -> CodeScores:
        return self.facts.code

    @property
    def stages(self) -> tuple[StageName, StageName]:
        """Those that weigh its files and its functions."""
        return _stages(self.history)

    def rows(self, index: int) -> range:
        """Where one file's functions stand in `functions`."""
        return range(self.facts.first_rows[index], self.facts.first_rows[index + 1])

    def signals_for(self, stage: StageName) -> Signals:
        known = self.file_signals if stage.startswith("files") else self.function_signals
        return {signal.name: known[signal.name] for signal in STAGES[stage]}

    def without_history(self) -> "Evidence":
        files, functions = map(self.signals_for, _stages(None))
        return self._replace(
            file_signals=files, function_signals=functions, history=None, base_rate=None
        )


def gather_evidence(
    own: Sequence[SourceFile],
    model: Model,
    history: History | None,
    guests: Sequence[SourceFile] = (),
) -> Evidence:
    """There must be a file. A guest gets a risk, and moves no other file's."""
    files = [*own, *guests]
    members = len(own) or len(guests)
    usual = np.array([i for i in range(members) if has_a_branch(files[i])] or range(members))
    facts = Facts(files, members, model, history)
    of_files, of_functions = (
        {signal.name: facts.remember(signal.values) for signal in STAGES[stage]}
        for stage in _stages(history)
    )
    rate = base_rate(facts.file_activity, usual, history) if history else None
    return Evidence(facts, usual, of_files, of_functions, model.joining, history, rate)


def has_a_branch(file: SourceFile) -> bool:
    return any(function.counts.cyclomatic_complexity > 1 for function in file.functions)


def _stages(history: History | None) -> tuple[StageName, StageName]:
    return ("files", "functions") if history else ("files_by_code", "functions_by_code")
