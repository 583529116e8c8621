import csv
import io

import numpy as np
import pandas as pd
import pytest

from ddcrp import files

TOWNS = files.read_table(b"town,code,size\nAyr,7,1.5\nEly,8,2.5\nRye,9,1.5\n")


@pytest.mark.parametrize(
    "text",
    [
        "source,target\nAyr,Ely\nRye,Ayr\n",
        "ayr;ELY\nrye;ayr\n",
        "Roads\n\nweight,To,From\n1,Ely,Ayr\n2,Ayr,Rye\n",
        "# by code\n7 8\n9 7\n",
    ],
)
def test_edges_become_row_numbers(text):
    assert files.read_edges(text.encode(), TOWNS).tolist() == [[0, 1], [2, 0]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\nAyr,Ely\nEly,Wye\n", "line 3: 'Wye' is not in column 'town'"),
        ("a,b\nAyr,Ely\nEly\nAyr,Rye\n", "line 3"),
        ("a,b\nc,d\n", "No column"),
        ("1.5,2.5\n", "'1.5' twice"),
        ("Ayr\nEly\n", "two columns"),
    ],
)
def test_bad_edges_are_named(text, cause):
    with pytest.raises(ValueError, match=cause):
        files.read_edges(text.encode(), TOWNS)


def test_names_that_are_equal_as_numbers_stay_apart():
    table = files.read_table(b"id,v\n1.1,5\n1.10,6\n9100000000000001,7\n9100000000000000,8\n")
    assert files.read_edges(b"1.10,9100000000000000\n1.1,1.10\n", table).tolist() == [[1, 3], [0, 1]]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "＝1"])
def test_no_text_opens_as_a_formula(text):
    frame = pd.DataFrame({text: [text], "kind": pd.Categorical([text]), "n": [-2.5]})
    assert list(csv.reader(io.StringIO(files.to_csv(frame)))) == [
        [f"'{text}", "kind", "n"],
        [f"'{text}", f"'{text}", "-2.5"],
    ]


def test_values_are_written_as_they_were_understood():
    frame = pd.DataFrame({"d": pd.to_datetime(["2020-01-02", None]), "n": [np.nan, -3.0], "s": ["-4", None]})
    assert files.to_csv(frame) == "d,n,s\n2020-01-02,,-4\n,-3,\n"
