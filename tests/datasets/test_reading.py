from math import nan

import numpy as np
import pytest

from defectscan.datasets import read_dataset
from defectscan.errors import UserError

ARFF = """% A comment.
@RELATION 'two words'
@attribute name string
@attribute\tsize\tINTEGER
@attribute 'mean depth' real
@attribute seen date "yyyy-MM-dd"
@attribute Defective {Y,N}

@data
'a, b',1200,0.5,2020-01-01,Y
% Another.
c, 7, 2.25, 2020-01-02, N
"""
CSV = "size,mean depth,defective\n1200,0.5,yes\n7,2.25,no\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "table.txt").write_bytes(text.encode())
        return read_dataset(tmp_path / "table.txt")

    return read


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        ARFF,
        ARFF.replace("\n", "\r"),
        "size;mean depth;defective\n1200;0,5;TRUE\n7;2,25;FALSE\n",
        "size;mean depth;defective\n1.200;0,5;1,00\n7;2,25;0,00\n",
        "size\tmean depth\tdefective\n1 200\t0,5\tbuggy\n7\t2,25\tclean\n",
        'size,mean depth,defective\n"1,200",.5,Y\n7,225E-2,N\n',
        "Defects, by function\n\nsize,mean depth,defective,,\n1200,0.5,1,,\n,,,,\n7,2.25,0,,\n",
        "Label,size,mean depth\n1,1200,0.5\n0,7,2.25\n",
        ",class,size,mean depth,broke\n0,Cart,1200,0.5,true\n1,Shop,7,2.25,false\n",
        "name,version,name,size,mean depth,bug\nant,1.7,A,1200,0.5,3\nant,1.7,B,7,2.25,0\n",
    ],
)
def test_one_table_in_many_spellings(read, text):
    dataset = read(text)
    assert dataset.name == "table"
    assert dataset.feature_names == ("size", "mean depth")
    assert dataset.features.tolist() == [[1200, 0.5], [7, 2.25]]
    assert dataset.labels.tolist() == [1, 0]


def test_columns_may_be_numbered(read):
    assert read("0,1,label\n5,6,1\n").features.tolist() == [[5, 6]]


def test_a_sparse_row_leaves_out_zeros_and_first_choices(read):
    dataset = read(
        "@relation r\n@attribute a numeric\n@attribute b numeric\n@attribute label {Y,N}\n"
        "@data\n{0 4}\n{1 5, 2 N}\n"
    )
    assert dataset.features.tolist() == [[4, 0], [0, 5]]
    assert dataset.labels.tolist() == [1, 0]


def test_all_that_is_left_out_is_counted(read):
    dataset = read(
        "Release 4\nfile,start_line,author,a,b,c,label\n"
        "x.c,1,Ann,1,?,,yes\nx.c,5,Bo,2,3,,\nx.c,9,Cy,NA,,,no\nx.c,12,Di,4,-5,,no\n"
    )
    np.testing.assert_array_equal(dataset.features, [[1, nan], [4, -5]])
    assert dataset.notes == (
        "Skipped 1 line above the header.",
        "Left out 2 columns with identifiers: 'file', 'start_line'.",
        "Left out 1 column with text: 'author'.",
        "Left out 1 column with no values: 'c'.",
        "Left out 1 row with no label, the first on line 4.",
        "Left out 1 row with no values, the first on line 5.",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV + "8,3,maybe\n", "table.txt, line 4, column 'defective': 'maybe' is not a label"),
        (CSV + "8,3,2\n", "line 4, column 'defective': '2' is not a label"),
        (CSV + "8x,3,no\n", "line 4, column 'size': '8x' is not a number"),
        (CSV + "inf,3,no\n", "line 4, column 'size': 'inf' is not a number"),
        (CSV + "1e999,3,no\n", "line 4, column 'size': '1e999' is too large"),
        (CSV + '8,"3,5",no\n', "line 4, column 'mean depth': '3,5' does not use '.'"),
        (CSV + "8,3,5,no\n", "line 4: 4 cells, but the header on line 1 names 3"),
        (CSV + "Total\n", "line 4: 1 cell,"),
        ("a;label\n1.200;yes\n7;no\n", "line 2, column 'a': '1.200' may hold decimals or thou"),
        ('a,label\n7,no\n"1,200",yes\n', "line 3, column 'a': '1,200' may hold decimals or thou"),
        ("loc,label\n-3,yes\n", "line 2, column 'loc': '-3' is negative"),
        ("loc,label\nmany,yes\n", "line 2, column 'loc': 'many' is not a number"),
        ("loc,ev(g)\n5,1\n9,1\n", "has no label column"),
        ("a,bugs,buggy\n1,2,yes\n", "both 'bugs' and 'buggy' look like the label"),
        ("loc,LOC_TOTAL,label\n1,1,yes\n", "columns 1 and 2 are both"),
        ("author,label\nAnn,yes\n", "no column of numbers"),
        ("a,label\n1,\n", "column 'label' holds no label"),
        ("a,label\n1,\n,yes\n", "no row has both"),
        ("a,label\n", "is empty"),
        ("1,2,defective\n3,4,clean\n", "has no header"),
        (ARFF + "d,x,1,?,N\n", "line 13, column 'size': 'x' is not a number"),
        (ARFF + "d,5%,1\n", "line 13: this is not a row of 5 values"),
        (ARFF.replace("@data", ""), "line 10: expected '@attribute NAME TYPE' or '@data'"),
        (ARFF.replace("name string", "name"), "line 3: expected '@attribute NAME TYPE'"),
        (ARFF.split("@data")[0], "has no '@data' line"),
        ("@relation r\n@data\n1\n", "declares no column"),
    ],
)
def test_a_fault_is_named_with_its_place(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text)


def test_a_row_of_totals_is_no_function(tmp_path):
    rows = "name,loc,churn,bugs\na,10,1.5,0\nb,20,2,2\nc,30,,1\n"
    (tmp_path / "t.csv").write_text(rows + "Total,60,3.5,3\n")
    table = read_dataset(tmp_path / "t.csv")
    assert (table.features[:, 0].tolist(), table.labels.tolist()) == ([10, 20, 30], [0, 1, 1])
    assert "Left out the row of totals on line 5." in table.notes
    (tmp_path / "t.csv").write_text(rows + "d,60,3.5,1\n")
    assert len(read_dataset(tmp_path / "t.csv").labels) == 4
