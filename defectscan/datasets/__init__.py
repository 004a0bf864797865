"""Labelled tables: NASA's files, or a user's own, in ARFF or CSV."""

from defectscan.datasets.dataset import Dataset, Labels
from defectscan.datasets.nasa import as_nasa_features, nasa_name, refuse_mixed_exports
from defectscan.datasets.order import in_usual_order
from defectscan.datasets.reading import read_dataset

__all__ = [
    "Dataset",
    "Labels",
    "as_nasa_features",
    "in_usual_order",
    "nasa_name",
    "read_dataset",
    "refuse_mixed_exports",
]
