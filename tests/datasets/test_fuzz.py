"""Seeded random tables: sound ones are read exactly, and damaged ones never crash the reader."""

import random

import numpy as np
import pytest

from defectscan.datasets import as_nasa_features, read_dataset
from defectscan.errors import UserError
from defectscan.features import FEATURE_NAMES

WORDS = [("no", "yes"), ("0", "1"), ("FALSE", "TRUE"), ("N", "Y"), ("Clean", "Buggy")]
DEBRIS = [
    *(bytes([byte]) for byte in b",;\t\n\r\"'%{}?@\\-.e 0\x00\xff"),
    *(b"@data\n", b"@attribute x numeric\n", b"@relation r\n", b"sep=;\n", b"{0 1, 99 2}\n"),
    *(b"1e999", b"nan", b"inf", b"9" * 400, b"\xef\xbb\xbf", "\u0663\u00b2\u2028".encode()),
]


def random_table(dice, names):
    """Values with two decimals, which no reader can take for thousands, and some gaps."""
    rows = [[dice.randrange(10**6) / 100 for _ in names] for _ in range(dice.randint(1, 8))]
    for row in rows[1:]:
        if dice.random() < 0.3:
            row[dice.randrange(1, len(names))] = np.nan
    return rows, [dice.randrange(2) for _ in rows]


def as_csv(dice, names, rows, labels):
    delimiter, mark = dice.choice([",.", ";,", ";.", "\t.", "\t,"])
    words, gap = dice.choice(WORDS), dice.choice(["", "?", "NA"])
    cells = [[gap if np.isnan(v) else f"{v:.2f}".replace(".", mark) for v in row] for row in rows]
    table = [[*names], *cells]
    for place, column in (
        (dice.randint(0, len(names)), ["Defective", *(words[label] for label in labels)]),
        (dice.randint(0, len(names)), ["routine", *(f"f_{n}" for n in range(len(rows)))]),
    ):
        for row, cell in zip(table, column, strict=True):
            row.insert(place, cell)
    quote = dice.choice(["", '"'])
    lines = [delimiter.join(f"{quote}{cell}{quote}" for cell in row) for row in table]
    lines.insert(dice.randint(0, len(lines)), dice.choice(["", delimiter * len(names)]))
    return dice.choice([[], ["Defects by routine"], ["Release 2", ""]]) + lines


def as_arff(dice, names, rows, labels):
    case, words = dice.choice([str.lower, str.upper]), dice.choice(WORDS)
    lines = ["% A comment, with a comma", f"{case('@relation')} r"]
    lines += [f"{case('@attribute')} '{name}' {case('numeric')}" for name in names]
    lines += [f"{case('@attribute')} defects {{{','.join(words)}}}", "", case("@data")]
    sparse = dice.random() < 0.3
    for row, label in zip(rows, labels, strict=True):
        cells = [*("?" if np.isnan(value) else str(value) for value in row), words[label]]
        pairs = ",".join(f"{index} {cell}" for index, cell in enumerate(cells))
        lines.append(f"{{{pairs}}}" if sparse else dice.choice([",", ", "]).join(cells))
    return lines


def random_file(dice, write):
    names = dice.choice([("size", "depth"), ("loc", "fan in", "churn"), FEATURE_NAMES])
    rows, labels = random_table(dice, names)
    text = dice.choice(["\n", "\r\n"]).join(write(dice, names, rows, labels))
    return text, names, rows, labels


@pytest.mark.parametrize("write", [as_csv, as_arff])
def test_however_a_table_is_saved_its_values_come_back(tmp_path, write):
    path = tmp_path / "table"
    for seed in range(300):
        dice = random.Random(seed)
        text, names, rows, labels = random_file(dice, write)
        path.write_bytes(text.encode(dice.choice(["utf-8", "utf-8-sig", "utf-16"])))
        dataset = read_dataset(path)
        assert (dataset.feature_names, dataset.labels.tolist()) == (names, labels), text
        np.testing.assert_array_equal(dataset.features, rows, err_msg=text)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("write", [as_csv, as_arff])
def test_a_damaged_table_is_read_or_refused_by_name(tmp_path, write):
    path = tmp_path / "table"
    refusals = []
    for seed in range(1000):
        dice = random.Random(seed)
        data = bytearray(random_file(dice, write)[0].encode())
        for _ in range(dice.randint(1, 3)):
            start = dice.randrange(len(data) + 1)
            data[start : start + dice.choice([0, 0, 1, 5, 40])] = dice.choice([b"", *DEBRIS])
        path.write_bytes(data)
        try:
            dataset = read_dataset(path)
            assert dataset.features.shape == (len(dataset.labels), len(dataset.feature_names))
            assert set(dataset.labels) <= {0, 1}
            assert not np.isinf(dataset.features).any()
            if len(dataset.feature_names) == len(FEATURE_NAMES):
                assert np.isfinite(as_nasa_features(dataset).features).all()
        except UserError as error:
            refusals.append(str(error))
    assert all(refusal.startswith(str(path)) for refusal in refusals)
    assert 100 < len(refusals) < 950
