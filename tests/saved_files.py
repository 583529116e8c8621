"""One made-up daily series, written out in the ways that people save tables."""

import gzip
import io
import json
import zipfile
from datetime import date, timedelta
from xml.sax.saxutils import escape

import numpy as np

DAYS = [date(2022, 5, 22) + timedelta(days=k) for k in range(20)]
TABLES = [0] * 12 + [1] * 8
DEPTHS = (np.random.default_rng(3).normal(0, 0.3, 20) + np.where(TABLES, 48, 41)).round(2).tolist()
ROWS = list(zip(DAYS, DEPTHS, strict=True))


def lines(template, rows=ROWS):
    return "".join(
        template.format(d=day, v=depth, comma=str(depth).replace(".", ",")) + "\n" for day, depth in rows
    )


def workbook(merged=(), **sheets):
    """The least that makes an xlsx file. A sheet is a list of rows, or a dict from row number to row."""
    schema = "http://schemas.openxmlformats.org"
    kind = f"{schema}/officeDocument/2006/relationships"
    listing = "".join(
        f'<sheet name="{name}" sheetId="{k + 1}" r:id="{name}"/>' for k, name in enumerate(sheets)
    )
    links = "".join(
        f'<Relationship Id="{n}" Type="{kind}/worksheet" Target="worksheets/{n}.xml"/>' for n in sheets
    )
    root = f'<Relationship Id="book" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
    parts = {
        "_rels/.rels": f"<Relationships>{root}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>{listing}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/>'
        '<xf numFmtId="46"/></cellXfs></styleSheet>',
        **{f"xl/worksheets/{name}.xml": _sheet(rows, merged) for name, rows in sheets.items()},
    }
    return zipped(parts)


def ods(rows, repeats=1):
    """The least that makes an ods file. The last row is repeated."""
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{name}="{urn}:{name}:1.0"' for name in ("office", "table", "text"))
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats if row is rows[-1] else 1}">'
        + "".join(cell.format(escape(str(value))) for value in row)
        + "</table:table-row>"
        for row in rows
    )
    sheet = f'<office:spreadsheet><table:table table:name="A">{body}</table:table></office:spreadsheet>'
    content = (
        f"<office:document-content {spaces}><office:body>{sheet}</office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def zipped(parts):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return saved.getvalue()


def _sheet(rows, merged):
    numbered = rows.items() if isinstance(rows, dict) else enumerate(rows, 1)
    body = "".join(
        f'<row r="{r}">' + "".join(_cell(f"{chr(65 + j)}{r}", cell) for j, cell in enumerate(row)) + "</row>"
        for r, row in numbered
    )
    merges = "".join(f'<mergeCell ref="{cells}"/>' for cells in merged)
    return f"<worksheet><sheetData>{body}</sheetData><mergeCells>{merges}</mergeCells></worksheet>"


def _cell(place, value):
    if isinstance(value, date):
        return f'<c r="{place}" s="1"><v>{(value - date(1899, 12, 30)).days}</v></c>'
    if isinstance(value, timedelta):
        return f'<c r="{place}" s="2"><v>{value / timedelta(days=1)}</v></c>'
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f'<c r="{place}"><v>{value}</v></c>'


CLEAN = "day,depth\n" + lines("{d},{v}")

# Each of these holds the series exactly, in its order.
SAME = {
    "clean.csv": CLEAN.encode(),
    "european.csv": ("Day;Depth;Ort\n" + lines("{d:%d.%m.%Y};{comma};Köln, Süd"))
    .replace("\n", "\r\n")
    .encode("cp1252"),
    "comments.tsv": ("# Well 3\n# In metres, unchecked\nday\tdepth\n" + lines("{d:%d %b %Y}\t{v}")).encode(),
    "workbook.xlsx": workbook(Readme=[["Depth of well 3"]], Data=[["Well 3"], [], ["day", "depth"], *ROWS]),
    "unicode.txt": ("day\tdepth\n" + lines("{d}\t{v}")).encode("utf-16"),
    "aligned.txt": (
        "Well 3\n\nday            depth\n" + lines("{d:%d %b %Y}  {v:7}") + "\nSource: Water board\n"
    ).encode(),
    "sheet.ods": ods([["day", "depth"], *ROWS]),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "records.json": json.dumps([{"day": str(day), "depth": depth} for day, depth in ROWS]).encode(),
    "across.csv": f"series,{','.join(map(str, DAYS))}\ndepth,{','.join(map(str, DEPTHS))}\n".encode(),
}
NEWEST_FIRST = (
    "Well 3\nSaved 1 July 2022\n\nday,depth\n" + lines("{d.month}/{d.day}/{d.year},{v}", ROWS[::-1]) + "\n\n"
).encode()
_MARKS = {2: "***", 8: "", 16: "N/A"}
MISSING = (
    "day,depth\n" + lines("{d},{v}", [(d, _MARKS.get(k, v)) for k, (d, v) in enumerate(ROWS)])
).encode()
TYPO = (
    "day,depth\n" + lines("{d},{v}", [(d, "4l.2" if k == 3 else v) for k, (d, v) in enumerate(ROWS)])
).encode()
AMBIGUOUS = (
    b"day,depth\n04/05/2022,41.2\n12/01/2022,40.9\n06/10/2022,41.4\n02/11/2022,48.1\n08/03/2022,40.8\n"
)
