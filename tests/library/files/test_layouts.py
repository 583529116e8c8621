"""Finding the table: separators, encodings, and all that surrounds the rows."""

import pytest

from ddcrp import files
from tests.saved_files import CLEAN, DAYS, DEPTHS, ROWS, SAME, lines, workbook

BODY = lines("{d},{v}")
HALVES = lines("{d},{v}", ROWS[:9]), lines("{d},{v}", ROWS[9:])
LAYOUTS = {
    "byte order mark": "\ufeff" + CLEAN,
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "every cell quoted": '"day","depth"\n' + lines('"{d}","{v}"'),
    "padded cells": " day , depth \n" + lines("{d} , {v}"),
    "trailing separators": "day,depth,,\n" + lines("{d},{v},,") + ",,,\n",
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "single spaces": CLEAN.replace(",", " "),
    "quoted decimal commas": "day,depth\n" + lines('{d},"{comma}"'),
    "Markdown": "| day | depth |\n|---|---:|\n" + lines("| {d} | {v} |"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "title with commas": "Well 3, north field, daily\n\n" + CLEAN,
    "details above": "Station,3\nSaved,2022-07-01\n" + CLEAN,
    "commented header": "# Well 3\n# day depth\n" + lines("{d} {v}"),
    "comment under the header": "day,depth\n# checked, twice\n" + BODY,
    "group names": "When,What\n" + CLEAN,
    "units": "day,depth\nyyyy-mm-dd,(m)\n" + BODY,
    "empty rows": "day,depth\n\n" + "\n,\n  \n".join(HALVES),
    "comment among the rows": "day,depth\n" + "# new gauge, 2022\n".join(HALVES),
    "two exports joined": "day,depth\n" + "day,depth\n".join(HALVES),
    "total": CLEAN + "Total,876.1\n",
    "footnotes": CLEAN + "\nSource: Water board, 2022\n* Provisional\nAll depths are in metres\n",
}
SAVED = SAME | {name: text.encode() for name, text in LAYOUTS.items()}


@pytest.mark.parametrize("name", SAVED)
def test_every_layout_gives_the_clean_table(name):
    table = files.read_table(SAVED[name])
    assert table.frame.iloc[:, 0].dt.date.tolist() == DAYS
    assert table.frame[table.find("DEPTH")].tolist() == DEPTHS


def test_a_path_is_read_like_its_bytes(tmp_path):
    (path := tmp_path / "wéll 3.CSV").write_bytes(SAME["european.csv"])
    assert set(files.read_table(path).frame["Ort"]) == {"Köln, Süd"}


def test_skipped_lines_and_sheets_are_reported():
    assert "lines 1, 23" in files.read_table(f"Well 3\n{CLEAN}Total,876.1\n".encode()).notes[0]
    assert "'Data', and not 'Readme'" in files.read_table(SAME["workbook.xlsx"]).notes[0]
    two = workbook(A=[["a"], [1], [2]], B=[["b"], [3], [4]])
    assert files.read_table(two, sheet="b").frame["b"].tolist() == [3, 4]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("1.5,2\n3,4\n", "column 1,column 2\n1.5,2\n3.0,4\n"),
        ("depth\n10,5\n11,25\n", "depth\n10.5\n11.25\n"),
        ("a,A,\n1,2,3\n", "a,A (2),column 3\n1,2,3\n"),
        (",0,1,2\n0,5,7,6\n1,8,2,3\n", "column 1,0,1,2\n0,5,7,6\n1,8,2,3\n"),
        ("state,rate\nOhio,\nIowa,2\nUtah,3\nNew York,\n", "state,rate\nOhio,\nIowa,2\nUtah,3\nNew York,\n"),
        ("colour,n\n#ff0000,1\n#00ff00,2\n", "colour,n\n#ff0000,1\n#00ff00,2\n"),
        ("t,a,b\n1,2,3\n2,4\n", "t,a,b\n1,2,3\n2,4,\n"),
        ("t  a  b  c\n    K  lux\n1  2  3  4\n2  3  4  5\n", "t,a,b,c\n1,2,3,4\n2,3,4,5\n"),
        ("x,y\n1,2\n3,4\n", "x,y\n1,2\n3,4\n"),
        ("a,b,c\n2001,2002,2003\n5,6,7\n", "a,b,c\n2001,2002,2003\n5,6,7\n"),
        ('n,text\n1,"two\nlines"\n2,NA\n', 'n,text\n1,"two\nlines"\n2,NA\n'),
        (
            "Land,Unit,2001,2002,2003\nMali,t,1,2,3\nPeru,t,4,..,6\n",
            "year,Mali,Peru\n2001,1,4\n2002,2,\n2003,3,6\n",
        ),
    ],
)
def test_no_row_of_data_is_mistaken_for_something_else(text, written):
    assert files.to_csv(files.read_table(text.encode()).frame) == written


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"day,depth\n", "no rows"),
        (b"t,v\n1,2\n2,3,5\n3,4\n4,5\n", "Line 3 has 3 cells"),
        (("day,depth\n" + lines("{d},{comma}")).encode(), "Line 2 has 3 cells"),
        (b"t  a  b\n1  2  3\n2     4\n3  5  6\n", "Line 3 has 2 cells"),
        (b't,v,note\n1,2,a\n2,3,"b\n3,4,c\n4,5,d\n', "Line 3 has a quote"),
        (b"Land,2001,2002,2003\nMali,1,2,3\nPeru,4,S5,6\n", "'Peru', line 3: 'S5'"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "neither a workbook nor text"),
        (SAME["workbook.xlsx"][:300], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(ValueError, match=cause):
        files.read_table(data)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"1" * (files.MAX_BYTES + 1), "32 MB"),
        (lambda: b"1,2\n" * (files.MAX_ROWS + 1000), "200,000"),
        (lambda: b"1," * files.MAX_COLUMNS + b"1\n", "5,000"),
        (lambda: workbook(A=[["x" * files.MAX_BYTES]]), "unpacked workbook"),
        (lambda: workbook(A={1: ["a"], 2: [1], 1_000_000: [1] * 26}), "200,000"),
    ],
)
def test_a_file_past_a_limit_is_refused(make, cause):
    with pytest.raises(ValueError, match=cause):
        files.read_table(make())
