"""What the defaults owe to real code, under both methods."""

from functools import cache

import numpy as np
import pytest
from scipy.stats import spearmanr

from defectscan.features import feature_matrix
from defectscan.labels.evidence import NO_ROWS, LabelledRows
from defectscan.learn.build import train_model
from defectscan.learn.fitting import TrainingData, fit_with_labels, fit_without_labels
from defectscan.learn.tables import bundled_tables
from defectscan.learn.validation import held_out
from defectscan.metrics.languages import language_of
from defectscan.metrics.measure import measure
from defectscan.model.formula import probability
from defectscan.model.manifest import METHODS
from defectscan.model.store import bundled_model
from defectscan.quality import auc

pytestmark = pytest.mark.parametrize("method", METHODS)

CM1, KC1, PC1 = bundled_tables()
BRANCHES = (*range(1, 13), 15, 20, 30, 45, 70, 100, 150, 220, 300, 400, 500)
GROWTH = {
    "new calls": "  if (x > {n}) call{n}(x);\n",
    "one branch repeated": "  if (x) y++;\n",
    "jumps": "  while (x > {n}) {{ if (y) break; }}\n",
    "conditions": "  y = x && y > {n};\n",
    "no branch": "  y += x * {n};\n",
}


def features_of(bodies):
    code = "".join(f"int f{n}(int x, int y) {{\n{body}}}\n" for n, body in enumerate(bodies))
    functions = measure(code.encode(), language_of("a.c")).functions
    return feature_matrix([function.counts for function in functions])


def grown(line, size):
    return "".join(line.format(n=n) for n in range(size))


def evidence(features, truth, mined=False):
    numbers, weights = np.arange(len(truth)), np.full(len(truth), 0.5 if mined else 1.0)
    return LabelledRows(
        features, np.array(truth), weights, np.full(len(truth), mined), numbers, numbers, numbers
    )


def fitted(method, labels=NO_ROWS, unlabelled=NO_ROWS.features, tables=(CM1, KC1)):
    tuned = {"C": 0.25, "gamma": 0.005} if method == "npe-svm" else {}
    data = TrainingData(tables, labels, unlabelled)
    return fit_with_labels(method, data, 0, fit_without_labels(method, data, 0, **tuned))


@cache
def for_a_project(method):
    """PC1 stands for a project: some labels, as noisy as real ones are, and the rest without."""
    return fitted(method, evidence(PC1.features[::12], PC1.labels[::12]), PC1.features)


def formulas(method):
    return bundled_model(method).formula, for_a_project(method).formula


@pytest.mark.parametrize("line", GROWTH.values(), ids=GROWTH)
def test_growing_a_function_does_not_make_it_safer(method, line):
    features = features_of(grown(line, size) for size in BRANCHES)
    for formula in formulas(method):
        assert (np.diff(formula.log_odds(features)) > 0).all()


@pytest.mark.parametrize("ending", ["\n  /* Why. */\n", "  /* Why. */\n", "\n\n"])
def test_comments_and_blank_lines_do_not_make_a_function_riskier(method, ending):
    bodies = [grown(line, size) for line in GROWTH.values() for size in (1, 5, 30, 200)]
    plain, commented = features_of(bodies), features_of(b.replace("\n", ending) for b in bodies)
    assert (plain != commented).any(axis=1).all()
    for formula in formulas(method):
        assert (formula.log_odds(commented) <= formula.log_odds(plain) + 1e-12).all()


def test_unlabelled_functions_take_a_real_part_at_no_cost(method):
    alone, joined = fitted(method), fitted(method, unlabelled=PC1.features)
    before, after = (each.formula.log_odds(PC1.features) for each in (alone, joined))
    assert joined.taken_up >= len(PC1.labels) / 10
    assert np.abs(after - before).max() > 0.01
    assert auc(PC1.labels, after) >= auc(PC1.labels, before) - 0.005


def test_a_files_summed_risk_follows_its_lines_more_than_its_number_of_functions(method):
    random = np.random.default_rng(0)
    by_size = KC1.features[np.argsort(KC1.features[:, 0], kind="stable")]
    # Each made-up file has functions of one size, which sets the two measures furthest apart.
    rows, counts = by_size[random.integers(600, len(by_size), 300)], random.integers(1, 30, 300)
    summed = counts * bundled_model(method).risk(rows)
    with_lines, with_count = (spearmanr(summed, x).statistic for x in (counts * rows[:, 0], counts))
    assert with_lines > 0.9 > with_count


def test_labels_that_are_noise_do_not_bend_the_model(method):
    for seed in range(3):
        rows = np.random.default_rng(seed).permutation(len(PC1.labels))[:20]
        labels = evidence(PC1.features[rows], np.arange(20) % 2)
        assert not fitted(method, labels, tables=[CM1]).is_adjusted


def test_defective_labels_alone_lift_their_like_and_lower_nothing(method):
    flat = features_of(grown(GROWTH["no branch"], 8 + n % 8) for n in range(30))
    result = fitted(method, evidence(flat[:20], [1] * 20), PC1.features, tables=[CM1])
    trend = result.formula._replace(kernels=result.formula.kernels[:-1])
    ranks = [
        (formula.log_odds(PC1.features) < formula.log_odds(flat[20:]).mean()).mean()
        for formula in (bundled_model(method).formula, result.formula)
    ]
    assert ranks[1] > ranks[0] + 0.25
    assert (result.formula.log_odds(PC1.features) >= trend.log_odds(PC1.features)).all()


@pytest.mark.parametrize(("clean", "mined"), [(0, False), (70, False), (70, True)])
def test_labels_leave_the_level_of_the_projects_risks(method, clean, mined):
    rows = np.r_[np.flatnonzero(PC1.labels)[:70], np.flatnonzero(1 - PC1.labels)[:clean]]
    labels = evidence(PC1.features[rows], PC1.labels[rows], mined)
    others = np.delete(PC1.features, rows, axis=0)
    before, after = (
        probability(fitted(method, given, others, [CM1]).formula.log_odds(PC1.features))
        for given in (NO_ROWS, labels)
    )
    assert after.mean() == pytest.approx(before.mean(), rel=0.01)
    assert np.quantile(after, 0.95) == pytest.approx(np.quantile(before, 0.95), rel=0.25)


def test_the_labels_weight_alone_moves_the_method_towards_them(method, monkeypatch):
    monkeypatch.setattr("defectscan.learn.fitting.adjust", lambda formula, *_: formula)
    branchy = features_of(grown(GROWTH["jumps"], 4 + n % 5) for n in range(20))
    flat = features_of(grown(GROWTH["no branch"], 30 + 3 * (n % 5)) for n in range(20))

    labels = evidence(np.vstack([branchy, flat]), np.repeat([1, 0], 20))

    def lead_of_branchy(share):
        weighted = labels._replace(weights=share * labels.weights)
        formula = fitted(method, weighted, tables=[CM1]).formula
        return formula.log_odds(branchy).mean() - formula.log_odds(flat).mean()

    # The same rows reach SMOTE and the embedding both times, so only their weight differs.
    assert lead_of_branchy(1) > lead_of_branchy(1e-6) + 0.1


def test_a_correction_that_fits_only_the_labels_that_it_saw_is_not_used(method):
    """Each file's functions are alike and share its label, and the files have no pattern."""
    sizes = np.repeat([1, 3, 8, 20, 50, 120], 30)
    features = np.vstack(
        [
            features_of(grown(GROWTH[kind], size) for size in sizes)
            for kind in ("jumps", "no branch")
        ]
    )
    files = np.arange(12).repeat(30)
    labels = evidence(features, (files + files // 6) % 2)._replace(files=files)
    assert not fitted(method, labels, tables=[CM1]).is_adjusted


def test_the_search_for_the_svms_settings_sees_no_label(method):
    if method != "npe-svm":
        pytest.skip("it has no search")
    small = CM1._replace(features=CM1.features[::8], labels=CM1.labels[::8])
    found = []
    for truth in (PC1.labels[::40], 1 - PC1.labels[::40]):
        data = TrainingData([small], evidence(PC1.features[::40], truth), feature_matrix([]))
        settings = train_model(method, data).model.manifest.settings
        found.append((settings.get("C"), settings.get("gamma")))
    assert found[0] == found[1]


def test_cross_validation_finds_nothing_in_labels_that_hold_nothing(method):
    small = CM1._replace(features=CM1.features[::8], labels=CM1.labels[::8])
    labels = evidence(PC1.features[::9][:100], np.random.default_rng(0).permutation(100) % 2)
    validation = train_model(method, TrainingData([small], labels, feature_matrix([]))).validation
    assert validation.aucs["trained"] < 0.62
    paired = labels._replace(subjects=labels.subjects // 2)
    folds = np.array(list(held_out(paired, seed=0)))
    assert (folds.sum(axis=0) == 1).all()
    assert (folds[:, ::2] == folds[:, 1::2]).all()


def test_the_bundled_model_is_what_training_on_the_bundled_tables_gives(method):
    model = bundled_model(method)
    rebuilt = train_model(method, TrainingData(bundled_tables(), NO_ROWS, feature_matrix([]))).model
    # The unlabelled functions that Tri_SSDPM was built with are not in this repository.
    assert rebuilt.risk(PC1.features) == pytest.approx(model.risk(PC1.features), abs=0.01)
    rows = model.manifest.rows
    assert method == "npe-svm" or rows.taken_up > rows.unlabelled / 10 > 0
    assert [(t.rows, t.defective) for t in model.manifest.tables] == [
        (496, 48),
        (2107, 325),
        (1107, 76),
    ]
