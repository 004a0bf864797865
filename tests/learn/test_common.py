"""scikit-learn's conventions, on every estimator that learn/ and evaluate/ define."""

import importlib
import inspect
import pkgutil
import sys

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.utils.estimator_checks import parametrize_with_checks

from defectscan import evaluate, learn

# Whichever estimator has one of these skips its long search with it.
QUICK = {"C": 1.0, "gamma": 0.1, "samples": 2, "label_rate": 0.8}


def discover():
    for package in (learn, evaluate):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            for _, kind in inspect.getmembers(importlib.import_module(found.name), inspect.isclass):
                is_ours = kind.__module__ == found.name and issubclass(kind, BaseEstimator)
                if is_ours and not inspect.isabstract(kind):
                    yield kind


def quick(kind):
    return kind(**{name: value for name, value in QUICK.items() if name in kind().get_params()})


KINDS = list(discover())


def test_discovery_finds_the_estimators_of_both_folders():
    assert {"TriSSDPM", "NPESVM", "S4VMPlus"} <= {kind.__name__ for kind in KINDS}


@parametrize_with_checks([quick(kind) for kind in KINDS])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kind", KINDS)
def test_each_is_exported_and_refuses_a_wrong_value_of_any_parameter(kind):
    assert kind.__name__ in sys.modules[kind.__module__].__all__
    for name in kind().get_params():
        with pytest.raises(ValueError, match=f"'{name}' parameter of {kind.__name__}"):
            kind(**{name: object()}).fit(np.eye(4), [0, 1, 0, 1])
