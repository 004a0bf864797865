"""The same table gives the same dataset, however it is laid out."""

import random

import numpy as np
import pytest

from defectscan.datasets.grid import read_grid
from defectscan.datasets.order import in_usual_order
from defectscan.datasets.reading import read_dataset

HEADER = """@relation r % of a shop
@attribute\tloc\tnumeric % lines
@attribute note string
@attribute bug {no,yes} % the label
@data % rows
"""


@pytest.mark.parametrize(
    "row",
    [
        "12,'5% a,\tb',yes",
        "12,'5% a,\tb',yes % it's a comment, with a comma",
        "12,'5% a,\tb',yes%close",
        "12\t'5% a,\tb'\tyes",
        '12 ,\t"5% a,\tb"  yes\t% mixed',
        "{0 12, 1 '5% a,\tb', 2 yes} % sparse",
        "{0\t12\t1\t'5% a,\tb'\t2\tyes}",
    ],
)
def test_valid_arff_is_read(tmp_path, row):
    (tmp_path / "t.arff").write_text(f"{HEADER}{row}\n")
    grid = read_grid(tmp_path / "t.arff")
    assert grid.names == ("loc", "note", "bug")
    assert [row.cells for row in grid.rows] == [("12", "5% a,\tb", "yes")]


def test_the_order_of_columns_changes_no_score(folder):
    random_numbers = np.random.default_rng(0)
    columns = {name: random_numbers.integers(1, 99, 80) for name in ("loc", "fan", "age", "v(g)")}
    columns["bug"] = (columns["fan"] + random_numbers.integers(0, 99, 80) > 110).astype(int)

    def read(names):
        rows = [names, *zip(*(columns[name] for name in names), strict=True)]
        folder.write({"t.csv": "".join(",".join(map(str, row)) + "\n" for row in rows)})
        options = ["--model", "decision-tree", "--repeats", "3", "--jobs", "1", "--format", "csv"]
        outcome = folder.run("evaluate", "t.csv", *options)
        assert outcome.code == 0, outcome.err
        return outcome.out

    first = read(list(columns))
    for seed in range(5):
        assert read(random.Random(seed).sample(list(columns), 5)) == first


@pytest.mark.parametrize(
    "name", ["promise/kc2", "promise/pc1", "promise/cm1", "mdp-original/KC3", "mdp-cleaned/MW1"]
)
def test_nasas_files_keep_their_own_order(shared, name):
    path = shared / f"data/nasa/{name}.arff"
    assert in_usual_order(read_dataset(path)).feature_names == read_grid(path).names[:-1]
