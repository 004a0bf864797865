from pathlib import Path

import numpy as np
import pytest

from defectscan.datasets import as_nasa_features, nasa_name, read_dataset, refuse_mixed_exports
from defectscan.errors import UserError
from defectscan.features import FEATURE_NAMES, MDP_NAMES

NASA = Path(__file__).parents[3] / "shared" / "data" / "nasa"
needs_nasa = pytest.mark.skipif(not NASA.is_dir(), reason="NASA's files are not beside the project")


def write(path, names, rows):
    lines = [[*names, "defects"], *([*row, index % 2] for index, row in enumerate(rows))]
    path.write_text("\n".join(",".join(map(str, line)) for line in lines))
    return read_dataset(path)


def row(**values):
    return [values.get(name, 5) for name in FEATURE_NAMES]


def column(dataset, name):
    return dataset.features[:, FEATURE_NAMES.index(name)].tolist()


def test_columns_are_matched_by_name_in_any_order_and_case(tmp_path):
    names = [name.lower() for name in reversed(MDP_NAMES.values())]
    table = as_nasa_features(write(tmp_path / "t.csv", [*names, "x"], [[*range(21, 0, -1), 0]]))
    # loc is lOCode, the 13th, plus locCodeAndComment, the 16th.
    assert table.features.tolist() == [[13 + 16, *range(2, 22)]]
    assert table.notes == (
        "Left out 1 column beyond the 21 features.",
        "Recomputed loc as lOCode + locCodeAndComment in 1 row.",
    )


def test_a_missing_value_gets_the_median(tmp_path):
    dataset = write(tmp_path / "t.csv", FEATURE_NAMES, [row(n=n) for n in (1, 2, 90, "?")])
    table = as_nasa_features(dataset)
    assert column(table, "n") == [1, 2, 90, 2]
    assert "Filled 1 missing value with the column's median." in table.notes
    assert np.isnan(dataset.features).sum() == 1


def test_dummy_rows_go_and_shifted_line_counts_are_put_back(tmp_path):
    rows = [[1.1] + [1.3] * 20, [1] * 21, row(loc=24, lOCode=1, locCodeAndComment=0)]
    table = as_nasa_features(write(tmp_path / "renamed.csv", FEATURE_NAMES, rows))
    assert [column(table, n) for n in ("loc", "lOCode", "locCodeAndComment")] == [[25], [24], [1]]


def test_missing_features_are_named(tmp_path):
    with pytest.raises(UserError, match=r"lacks 1 of the 21 features: loc \(LOC_TOTAL\)"):
        as_nasa_features(write(tmp_path / "t.csv", FEATURE_NAMES[1:], [[5] * 20]))


def test_the_two_exports_are_not_pooled_but_either_goes_with_a_table_of_ones_own(tmp_path):
    promise = write(tmp_path / "kc1.csv", FEATURE_NAMES, [row()])
    mdp = write(tmp_path / "other.csv", MDP_NAMES.values(), [row()])
    own = write(tmp_path / "ours.csv", FEATURE_NAMES, [row()])
    refuse_mixed_exports([promise, own])
    refuse_mixed_exports([mdp, own])
    with pytest.raises(UserError, match=r"kc1\.csv is from PROMISE and .*other\.csv is from MDP"):
        refuse_mixed_exports([mdp, own, promise])


@needs_nasa
@pytest.mark.parametrize(
    ("name", "rows", "defective"),
    [
        ("cm1", 498, 49),
        ("jm1", 10885, 2106),
        ("kc1", 2109, 326),
        ("kc2", 522, 107),
        ("pc1", 1109, 77),
    ],
)
def test_promise_has_its_documented_rows_less_the_two_dummies(name, rows, defective):
    table = as_nasa_features(read_dataset(NASA / "promise" / f"{name}.arff"))
    assert table.features.shape == (rows - 2, 21)
    assert table.labels.sum() == defective - 1
    assert any("Repaired" in note for note in table.notes) == (name == "cm1")


@needs_nasa
def test_repaired_cm1_has_the_line_counts_of_the_other_export():
    """The exports do not hold quite the same functions, so they are paired by their tokens."""

    def rows(path):
        table = as_nasa_features(read_dataset(NASA / path))
        tokens = ("v(g)", "total_Op", "total_Opnd", "uniq_Op", "uniq_Opnd")
        names = (*tokens, "loc", "lOCode", "locCodeAndComment")
        return list(zip(*(column(table, name) for name in names), strict=True))

    theirs = set(rows("mdp-original/CM1.arff"))
    functions = {row[:5] for row in theirs}
    agree = [row in theirs for row in rows("promise/cm1.arff") if row[:5] in functions]
    assert (sum(agree), len(agree)) == (423, 424)


@needs_nasa
def test_every_mdp_file_is_read_line_for_line():
    paths = sorted({*NASA.glob("mdp-*/*.arff")} - {NASA / "mdp-cleaned" / "KC4.arff"})
    assert len(paths) == 25
    for path in paths:
        rows = [line.split(",") for line in path.read_text().split("@data")[1].split()]
        expected = np.array([[cell.replace("?", "nan") for cell in r[:-1]] for r in rows], float)
        dataset = read_dataset(path)
        np.testing.assert_array_equal(dataset.features, expected)
        assert dataset.labels.tolist() == [r[-1] == "Y" for r in rows]


@needs_nasa
@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("mdp-cleaned/KC4.arff", "is empty"),
        ("mdp-cleaned/PC2.arff", "LOC_BLANK"),
        ("mdp-original/KC4.arff", "'LOC_EXECUTABLE' was not measured"),
    ],
)
def test_files_unfit_for_training_are_refused(path, cause):
    with pytest.raises(UserError, match=cause):
        as_nasa_features(read_dataset(NASA / path))


def test_a_name_typed_at_full_width_is_the_same_feature():
    assert nasa_name("v\N{FULLWIDTH LEFT PARENTHESIS}g\N{FULLWIDTH RIGHT PARENTHESIS}") == "v(g)"
