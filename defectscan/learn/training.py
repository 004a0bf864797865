"""From tables, a project's labels and its other functions to a model that can be stored."""

from collections.abc import Sequence

import numpy as np

from defectscan.datasets import Dataset
from defectscan.learn.npe_svm import NPESVM
from defectscan.learn.tables import bundled_tables, reference_functions
from defectscan.learn.tri_ssdpm import TriSSDPM
from defectscan.model.manifest import Manifest, Method, Rows, Table
from defectscan.model.scoring import Model


def train_model(method: Method, tables: Sequence[Dataset], seed: int = 0) -> Model:
    estimator = (TriSSDPM if method == "tri-ssdpm" else NPESVM)(random_state=seed)
    labels = np.concatenate([table.labels for table in tables])
    formula = estimator.fit(np.vstack([table.features for table in tables]), labels).export()
    manifest = Manifest(
        method=method,
        tables=tuple(
            Table(t.name, len(t.labels), int(t.labels.sum()), tables is bundled_tables())
            for t in tables
        ),
        rows=Rows(len(labels)),
        seed=seed,
    )
    return Model(manifest, "this run", formula, np.sort(formula.log_odds(reference_functions())))
