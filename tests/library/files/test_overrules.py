"""The user has the last word on each of the reader's guesses."""

import pytest

from ddcrp import files
from tests.saved_files import workbook


def read(text, **options):
    table = files.read_table(text.replace(" / ", "\n").encode(), strict=False, **options)
    return files.to_csv(table.frame).strip().replace("\n", " / ")


@pytest.mark.parametrize(
    ("text", "options", "table"),
    [
        ("a:b / 1:2 / 3:4", {"separator": ":"}, "a,b / 1,2 / 3,4"),
        ("10,5 / 11,5", {"separator": "none"}, "column 1 / 10.5 / 11.5"),
        ("v / 10,5 / 11,5", {"separator": "comma", "skip": [1]}, "column 1,column 2 / 10,5 / 11,5"),
        ("10,20 / 1,2 / 3,4", {"header": 1}, "10,20 / 1,2 / 3,4"),
        ("t,v / when,what / 1,2 / 3,4", {"header": 1}, "t,v / 1,2 / 3,4"),
        ('"Open / 7;8 / t,v / 1,2 / 3,4', {"header": 3}, "t,v / 1,2 / 3,4"),
        ("a,b / c,d", {"header": 0}, "column 1,column 2 / a,b / c,d"),
        ("t,v / 1,2 / 2,3,9 / 3,4 / 4,5 / 5,6", {"skip": "3, 5 - 6"}, "t,v / 1,2 / 3,4"),
        ("firm,v / BP,2 / Eni,3 / Total,5", {"keep": "4"}, "firm,v / BP,2 / Eni,3 / Total,5"),
        ("n,v / # 1,2 / b,3 / c,4", {"keep": [2]}, "n,v / # 1,2 / b,3 / c,4"),
        ("t,v / 1,m / 2,999.0 / 3,4", {"missing": ["M", 999]}, "t,v / 1, / 2, / 3,4"),
        ("t,v / 1,gap / 2,gap / 3,gap / 4,5", {"missing": "gap"}, "t,v / 1, / 2, / 3, / 4,5"),
    ],
)
def test_an_overrule_changes_what_is_read(text, options, table):
    assert read(text, **options) == table
    try:
        guessed = read(text)
    except ValueError:
        return
    assert guessed != table


def test_a_workbook_takes_the_same_overrules():
    book = workbook(A=[["a", "b"], [10, 20], [1, 2], [3, 4], [5, 6]])
    assert files.to_csv(files.read_table(book, header=2, skip=[4]).frame) == "10,20\n1,2\n5,6\n"


def test_lines_keep_their_numbers_after_a_skip():
    assert files.read_table(b"x\rt,v\r1,2\r\n2,3\n3,4\n", skip="1,4").lines.tolist() == [3, 5]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"separator": "commas"}, "one character or one of comma"),
        ({"header": 9}, "Line 9 cannot be the header"),
        ({"header": -1}, "at least 0"),
        ({"header": 3}, "no rows of data"),
        ({"header": 2, "keep": [1]}, "above the header"),
        ({"header": 1, "skip": [1]}, "Line 1 is the header"),
        ({"skip": "2", "keep": "2"}, "both skipped and kept"),
        ({"skip": "0"}, "numbered from 1"),
        ({"skip": "1-999999999"}, "At most"),
        ({"skip": "1-3"}, "once those lines are skipped"),
        ({"encoding": "ascii"}, "Line 3 is not in the encoding 'ascii'"),
        ({"encoding": "zlib"}, "no encoding called"),
    ],
)
def test_a_bad_overrule_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        read("t,v / 1,a / 2,é", **options)
