"""Labels as a project could have given them at a snapshot, and the method trained on them."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from benchmarks.corpus import Clone
from defectscan.features import feature_matrix
from defectscan.labels.evidence import Match, gather, settle, unlabelled
from defectscan.labels.file import Label
from defectscan.labels.mine import read_findings
from defectscan.labels.present import judged_rows
from defectscan.learn.build import train_model
from defectscan.learn.fitting import TrainingData
from defectscan.learn.tables import bundled_tables
from defectscan.model.manifest import Method
from defectscan.model.outcomes import Training
from defectscan.model.store import bundled_model
from defectscan.pipeline.project import open_project
from defectscan.ranking.snapshots import Snapshot

SIZES = (20, 50, 200)
FIXES_READ = 400


class LabelledRun(NamedTuple):
    source: str
    size: int
    training: Training


def train_on(snapshot: Snapshot, drawn: Sequence[Match], method: Method, seed: int) -> Training:
    files = snapshot.inputs.survey.files
    numbered = [m._replace(label=m.label._replace(line=n)) for n, m in enumerate(drawn, 1)]
    matches = settle(numbered)[0]
    pool = feature_matrix([function.counts for _, function in unlabelled(files, matches)])
    data = TrainingData(bundled_tables(), gather(matches, bundled_model().risk), pool)
    return train_model(method, data, seed)._replace(judged=judged_rows(files, matches))


def labelled_runs(
    clone: Clone, snapshot: Snapshot, method: Method, draws: int
) -> Iterator[LabelledRun]:
    """Half of each draw is defective, as far as there are enough."""
    with open_project(clone.path, snapshot.commit) as project:
        mined = read_findings(project, FIXES_READ)
    sources = {"mined": (mined.defective, mined.clean), "from memory": _from_memory(snapshot)}
    for seed, (source, classes), size in product(range(draws), sources.items(), SIZES):
        random = np.random.default_rng([seed, size])
        drawn = [each[i] for each in classes for i in random.permutation(len(each))[: size // 2]]
        yield LabelledRun(source, size, train_on(snapshot, drawn, method, seed))


def _from_memory(snapshot: Snapshot) -> tuple[list[Match], list[Match]]:
    """The stand-in for a user calls a function defective if it has had a fix, and else clean."""
    fixes = snapshot.evidence(bundled_model()).facts.function_activity.all_fixes
    functions = unlabelled(snapshot.inputs.survey.files, [])
    matches = [
        Match(Label(file.path, function.name, count > 0), (function,))
        for (file, function), count in zip(functions, fixes, strict=True)
    ]
    return [m for m in matches if m.label.defective], [m for m in matches if not m.label.defective]
