"""All that is known of a project's files and functions before any weight is applied."""

from collections.abc import Mapping, Sequence
from math import ceil, log
from typing import NamedTuple

import numpy as np

from defectscan.features import Floats
from defectscan.history.activity import Activity, Indices
from defectscan.history.dates import YEAR
from defectscan.history.records import History
from defectscan.model.scoring import Model
from defectscan.ranking.code import CodeScores
from defectscan.ranking.facts import Facts
from defectscan.ranking.signals.registry import STAGES, StageName
from defectscan.records import Function, SourceFile

# How much each of the last three years counts towards the base rate, the latest first.
_YEAR_WEIGHTS = (1, 0.5, 0.25)
# The rate is taken as if the project also had this many files, of which one in five gets a fix.
_PRIOR_FILES = 2
_PRIOR_SHARE = 0.2
# Where a smaller share of the commits to source are fixes, the rule for fixes is missing them.
# In our 23 repositories the share is 6 to 52%.
_FEWEST_FIXES = 0.01
# By each signal's name, its value for every file, or for every function.
Signals = dict[str, Floats]


class BaseRate(NamedTuple):
    """The share of the project's files that get a fix in a year, going by its own past."""

    log_odds: float
    # From 0, where the past says nothing, to 1, where a year of it is known.
    trust: float


def hardly_any_fix(history: History) -> bool:
    to_source = history.edits_of_source
    return sum(edit.is_fix for edit in to_source) <= _FEWEST_FIXES * len(to_source)


def base_rate(activity: Activity, among: Indices, history: History) -> BaseRate:
    years = (history.now - history.start) / YEAR
    if years == 0 or hardly_any_fix(history):
        return BaseRate(0, 0)
    weights = _YEAR_WEIGHTS[: int(years) or ceil(years)]
    shares = [
        np.mean(activity.total(activity.is_fix & (activity.age // 1 == year))[among] > 0)
        for year in range(len(weights))
    ]
    share = float(np.average(shares, weights=weights))
    # A history of less than a year is scaled up to a whole year.
    share = 1 - (1 - share) ** (1 / min(years, 1))
    share = (share * len(among) + _PRIOR_SHARE * _PRIOR_FILES) / (len(among) + _PRIOR_FILES)
    return BaseRate(log(share / (1 - share)), min(years, 1))


class Evidence(NamedTuple):
    facts: Facts
    # The project's own files that have a branch, or all of them if none has. A file is called
    # high or low in a signal by comparing it with these.
    usual: Indices
    file_signals: Signals
    function_signals: Signals
    # The weights that `train` fitted to this project, by stage and signal. Empty if it has none.
    joining: Mapping[str, Mapping[str, float]]
    # Both are None where the risks rest on the code alone.
    history: History | None
    base_rate: BaseRate | None

    @property
    def files(self) -> Sequence[SourceFile]:
        """The project's own files, and then any extra ones that the user named."""
        return self.facts.files

    @property
    def own_files(self) -> int:
        return self.facts.own_files

    @property
    def functions(self) -> Sequence[Function]:
        """The functions of all the files, one file after another."""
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
        """The names of the two sets of weights that apply, for files and for functions."""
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
    extra: Sequence[SourceFile] = (),
) -> Evidence:
    """Work out every signal. There must be at least one file, own or extra."""
    files = [*own, *extra]
    own_files = len(own) or len(extra)
    usual = np.array([i for i in range(own_files) if has_a_branch(files[i])] or range(own_files))
    facts = Facts(files, own_files, model, history)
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
