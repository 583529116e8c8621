"""Finding the table: separators, encodings, and all that surrounds the rows."""

import gzip

import pytest

from ddcrp import files
from tests.saved_files import CLEAN, DAYS, DEPTHS, ROWS, SAME, lines, ods, workbook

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
    "row of formats": "day\tdepth\n10d\t8n\n" + lines("{d}\t{v}"),
    "stacked headers": "Reading,depth\nWell,W3\nday,\n" + BODY,
    "a second header that says one thing": "day,depth,spare\nWell,North,North\n" + lines("{d},{v},1"),
    "flags": "day,depth\n" + BODY.replace("\n", "*\n", 2).replace("2\n", "2 p\n"),
    "remarks after aligned columns": "day  depth\n" + lines("{d}  {v}")[:-1] + "  Not checked\n",
    "notes with line breaks": "day,depth,note\n" + lines('{d},{v},"Read at 9 or 10.\n1 2 3 4"'),
    "notes full of numbers": "day,depth,note\n" + lines("{d},{v},at 1 2 3 4 5 6 7"),
    "a cell of a million characters": "day,note,depth\n"
    + lines("{d},,{v}").replace(",,", ',"' + "a, b\n" * 200_000 + '",', 1),
    "total": CLEAN + "Total,876.1\n",
    "footnotes": CLEAN + "\nSource: Water board, 2022\n* Provisional\nAll depths are in metres\n",
}
SAVED = SAME | {name: text.encode() for name, text in LAYOUTS.items()}


@pytest.mark.parametrize("name", SAVED)
def test_every_layout_gives_the_clean_table(name):
    table = files.read_table(SAVED[name])
    assert table.frame.iloc[:, 0].dt.date.tolist() == DAYS
    assert table.frame[table.find("DEPTH")].tolist() == DEPTHS


def test_stacked_headers_give_each_column_the_names_that_tell_it_apart():
    text = "Price,Close,Close,Open\nTicker,7203.T,B,B\nDate,,,\n2021-03-01,1,2,3\n2021-03-02,2,3,4\n"
    assert list(files.read_table(text.encode()).frame) == ["Date", "Close 7203.T", "Close B", "Open B"]


def test_a_comment_that_does_not_name_every_column_is_no_header():
    table = files.read_table(b"#       mean\n#  day  depth\n2001  1  2.5\n2001  2  3.5\n2001  3  1.5\n")
    assert table.frame.to_numpy().tolist() == [[2001, 1, 2.5], [2001, 2, 3.5], [2001, 3, 1.5]]


def test_a_remark_after_the_last_column_is_kept():
    table = files.read_table(b"t  v\n1  2.5\n2  3.5\n3  1.5  Not checked\n")
    assert table.typed["column 3"].tolist() == ["", "", "Not checked"]
    assert "line 4" in table.notes[0]


def test_a_merged_cell_belongs_to_each_of_its_rows():
    rows = [["year", "v"], [2020, 1], ["", 2], ["", 3], [2021, 4], ["", 5]]
    years = files.read_table(workbook(["A2:A3", "A5:A6"], A=rows)).frame["year"]
    assert years.fillna(0).tolist() == [2020, 2020, 0, 2021, 2021]


def test_well_quoted_cells_that_look_like_rows_are_read_with_a_note():
    table = files.read_table(b't,v,note\n1,2,a\n2,3,"b\n3,4,c"\n4,5,d\n')
    assert table.frame["note"].tolist() == ["a", "b\n3,4,c", "d"]
    assert "line 3" in table.notes[0]


@pytest.mark.parametrize(
    ("text", "lines_kept"),
    [
        ("grade,v / Average,3 / Good,5 / Average,4 / Good,1 / Average,9", [2, 3, 4, 5, 6]),
        ("grade,v / Poor,3 / Good,5 / Good,1 / Average,9", [2, 3, 4, 5]),
        ("grade,day,v / Poor,2020-01-01,3 / Good,2020-01-02,5 / Average,2020-01-03,4", [2, 3, 4]),
        ("eclipse,year,v / Total,2001,3 / Ring,2002,5 / Ring,2003,2 / Total,2006,4", [2, 3, 4, 5]),
        ("grade,v / Average,3 / Good,5 / Average,4 / Good,1 / Total,13", [2, 3, 4, 5]),
        ("grade,v / Poor,3 / Good,5 / Good,1 / Mean,3", [2, 3, 4]),
        ("grade,year,v / Poor,2001,3 / Good,2002,5 / Good,2003,1 / Total,,77", [2, 3, 4]),
        ("state,rate / Gesamt,3.1 / Ohio,3 / Iowa,5 / Utah,1", [3, 4, 5]),
        ("state,people / Total,9 / Ohio,3 / Iowa,5 / Utah,1", [3, 4, 5]),
        ("state,rate / Ohio,3.1 / Iowa,5.2 / Utah,1.1 / Average,3.1", [2, 3, 4]),
        ("firm,v / Aral,1.5 / Esso,2 / Total,8.5 / Shell,1", [2, 3, 4, 5]),
        ("firm,v / Aral,1.5 / Esso,2 / Shell,1 / Total,8.5", [2, 3, 4, 5]),
        ("firm,v / Aral,1 / Esso,2 / Total Energies,3 / Shell,1", [2, 3, 4, 5]),
        ("test,v / Urea,2 / Total protein,71 / Iron,14 / Total fat,4", [2, 3, 4, 5]),
        ("grade,v / Good,5 / Poor,1 / Good,4 / Poor,2 / Average,3", [2, 3, 4, 5, 6]),
        ("grade,v / Good,5 / Average,3 / Poor,1", [2, 3, 4]),
        ("grade,v / Good,5 / Poor,1 / Good,4 / Poor,3 / Average,3.25", [2, 3, 4, 5]),
        ("area,shop,v / N,a,1 / N,b,2 / N Total,,3 / S,c,4 / S Total,,4 / Grand Total,,7", [2, 3, 5]),
        ("shop,v / Total N,3 / a,1 / b,2 / Total S,9 / c,4 / d,5", [3, 4, 6, 7]),
        (
            "area,town,v / N,a,1 / N,a,2 / ,a Total,3 / N,b,4 / ,b Total,4 / N Total,,7 / "
            "S,c,5 / S,c,6 / ,c Total,11 / S Total,,11",
            [2, 3, 5, 8, 9],
        ),
        ("shop,v / a,1 / b,2 / Subtotal,3 / a,4 / b,5 / Subtotal,9 / Total,12", [2, 3, 5, 6]),
        (
            "room,day,v / 12,2020-01-01,3 / 14,2020-01-02,5 / Mean,2020-01-03,4 / * b,2020-01-04,4",
            [2, 3, 4, 5],
        ),
        ("v,room,desk,shelf / 1.5,A,B,C / 2.5,A,2,C / 3.5,1,2,3 / 4.5,4,5,6", [2, 3, 4, 5]),
        ("note,t,v / a,1,2 / b,2,3 / * at 9:30,3,5", [2, 3, 4]),
    ],
)
def test_only_what_is_not_data_is_skipped(text, lines_kept):
    assert files.read_table(text.replace(" / ", "\n").encode(), strict=False).lines.tolist() == lines_kept


def test_a_row_that_may_be_a_total_is_kept_and_quoted():
    data = b"state,rate\nTotal,3.1\nOhio,3\nIowa,5\nUtah,1\n"
    table = files.read_table(data)
    assert table.frame["rate"].tolist() == [3.1, 3, 5, 1]
    assert "Line 2 reads 'Total, 3.1'. If it is a total, skip" in table.notes[0]
    assert files.read_table(data, keep="2").notes == ()


def test_every_subtotal_is_checked_before_any_is_skipped():
    groups = "".join(f"g{k},1\ng{k},{k}\ng{k} Total,{k + 1}\n" for k in range(40))
    assert len(files.read_table(f"name,v\n{groups}".encode()).frame) == 80
    assert files.read_table(f"name,v\n{groups}Oil Total,7\n".encode()).frame["v"].iloc[-1] == 7


def test_a_skipped_row_is_quoted_if_it_holds_numbers():
    note = files.read_table(f"Deep well\n{CLEAN}Total,876.1\n".encode()).notes[0]
    assert note.endswith("lines 1, 23. Line 23 reads 'Total, 876.1'.")


@pytest.mark.parametrize(
    ("rows", "swallows"),
    [
        ('2,"nail,3.5 / 3,nut,4.5 / 4,bolt 2",5.5', True),
        ('2,"nail,3.5 / 4,bolt 2",5.5', True),
        ('"2,nail,3.5 / 4,bolt 2",5.5', True),
        ('2,"nail / or bolt",3.5', False),
        ('2,"nail / nut, bolt",3.5', False),
    ],
)
def test_quotes_that_swallow_rows_are_reported_in_any_column(rows, swallows):
    text = f"t,item,v / 1,pin,2.5 / {rows} / 5,pin,6.5 / 6,pin,7.5".replace(" / ", "\n")
    table = files.read_table(text.encode(), strict=False)
    assert len(table.frame) == 4
    assert any("open on line 3" in note for note in table.notes) == swallows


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
        (bytes(range(256)), "neither a workbook nor text"),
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
        (lambda: gzip.compress(b"1" * (files.MAX_BYTES + 1), 1), "unpacked file"),
        (lambda: ods([["a"], [1]], repeats=900_000), "200,000"),
        (lambda: workbook(A={1: ["a"], 2: [1], 1_000_000: [1] * 26}), "200,000"),
    ],
)
def test_a_file_past_a_limit_is_refused(make, cause):
    with pytest.raises(ValueError, match=cause):
        files.read_table(make())
