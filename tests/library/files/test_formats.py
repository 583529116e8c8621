"""Archives, JSON, encodings, and the formats that are refused by name."""

import bz2
import gzip
import lzma

import pytest

from ddcrp import files
from tests.saved_files import CLEAN, DEPTHS, SAME, zipped


@pytest.mark.parametrize(
    "data",
    [
        bz2.compress(CLEAN.encode()),
        lzma.compress(CLEAN.encode()),
        gzip.compress(SAME["workbook.xlsx"]),
        zipped({"data/": "", "data/well.csv": CLEAN, "__MACOSX/._well.csv": "junk"}),
    ],
    ids=["bzip2", "xz", "a workbook in gzip", "zip"],
)
def test_an_archive_gives_the_table_inside(data):
    assert files.read_table(data).frame["depth"].tolist() == DEPTHS


@pytest.mark.parametrize(
    "text",
    [
        '[{"t": 1, "v": 1.10}, {"v": null, "t": 2}, {"t": 3, "v": 2.5}]',
        '{"t": 1, "v": 1.10}\n{"t": 2}\n{"t": 3, "v": 2.5}\n',
        '{"count": 3, "reply": {"rows": [{"t": 1, "v": 1.10}, {"t": 2}, {"t": 3, "v": 2.5}]}}',
        '{"t": [1, 2, 3], "v": [1.10, null, 2.5]}',
        '```json\n// Saved today\n{"t": [1, 2, 3], "v": [1.10, null, 2.5]}\n```\n',
        '[["t", "v"], [1, 1.10], [2, null], [3, 2.5]]',
    ],
)
def test_json_in_its_usual_shapes(text):
    table = files.read_table(text.encode())
    assert files.to_csv(table.frame) == "t,v\n1,1.1\n2,\n3,2.5\n"
    assert table.typed["v"][0] == "1.10"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n1,2\n", "a PDF document"),
        (b"PAR1\x15\x04", "a Parquet file"),
        (b"\x89PNG\r\n\x1a\n", "a picture"),
        (b"<!DOCTYPE html>\n<p>1,2</p>", "a web page"),
        (zipped({"word/document.xml": ""}), "a Word document"),
        (zipped({"a.csv": CLEAN, "b.csv": CLEAN}), "zip archive of 'a.csv', 'b.csv'"),
        (gzip.compress(CLEAN.encode())[:-20], "damaged"),
        (SAME["workbook.xlsx"][:100] + SAME["workbook.xlsx"][130:], "damaged"),
        (zipped({"content.xml": "<a"}), "damaged"),
        (b'[{"t": 1},\n{"t": }]', "JSON, but line 2"),
        (b'{"t": 1}', "neither a list of records nor columns"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_read_is_named(data, cause):
    with pytest.raises(ValueError, match=cause):
        files.read_table(data)


@pytest.mark.parametrize(("encoding", "word"), [("gbk", "样本"), ("cp1251", "Река"), ("cp1252", "Köln")])
def test_an_assumed_encoding_is_reported_and_can_be_overruled(encoding, word):
    data = f"place,v\n{word},1\n{word},2\n".encode(encoding)
    assumed = files.read_table(data)
    assert f"windows-1252 was assumed. One word reads '{assumed.frame['place'][0]}'" in assumed.notes[0]
    told = files.read_table(data, encoding=encoding)
    assert (told.frame["place"][0], told.notes) == (word, ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_needs_no_note(encoding):
    assert files.read_table("place,v\nKöln,1\n样本,2\n".encode(encoding)).notes == ()
