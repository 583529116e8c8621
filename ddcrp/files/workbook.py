"""An xlsx workbook as a grid of cells."""

import io
import re
import zipfile
import zlib
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ddcrp.files.cells import Grid, is_value
from ddcrp.files.errors import listed, quoted
from ddcrp.files.limits import check_bytes, check_shape

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""")


def workbook_grid(data: bytes, sheet: str | None) -> Grid:
    """The named sheet, or else the first visible one that holds a table."""
    try:
        _check_size(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            names = [
                about.name
                for about in book.sheets_metadata
                if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
            ]
            page = _choose_sheet(book, names, sheet)
            cells: Any = page.to_python(preserve_errors=True)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise ValueError("The file is not an xlsx workbook, or it is damaged or locked") from error
    top = page.start[0] if page.start else 0
    rows = {top + k + 1: [_as_text(cell) for cell in row] for k, row in enumerate(cells)}
    rows = {line: row for line, row in rows.items() if any(row)}
    others = [name for name in names if name != page.name]
    notes = (f"Read the sheet {quoted(page.name)}, and not {listed(others)}.",) if others else ()
    return Grid(list(rows.values()), list(rows), "", notes, tuple(names))


def _check_size(data: bytes) -> None:
    """A sheet is loaded as one rectangle, so a stray cell far from the table could fill the memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()), "The unpacked workbook")
        if "xl/workbook.xml" not in archive.namelist():
            raise zipfile.BadZipFile
        for member in archive.infolist():
            if places := _FILLED_CELL.findall(archive.read(member)):
                columns, rows = (set(part) for part in zip(*places, strict=True))
                check_shape(max(map(int, rows)), max(map(_column_number, columns)))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _choose_sheet(book: CalamineWorkbook, names: list[str], wanted: str | None) -> CalamineSheet:
    matching = [name for name in names if wanted is None or name.casefold() == wanted.casefold()]
    if not matching:
        raise ValueError(f"The workbook has no sheet {quoted(wanted or '')}. It has {listed(names)}")
    pages = (book.get_sheet_by_name(name, load_merged_cells=False) for name in matching)
    return max(pages, key=_likeness_to_a_table)


def _likeness_to_a_table(page: CalamineSheet) -> int:
    """Rows that hold a value, counted up to ten so that the first of several real tables wins."""
    rows = islice(page.iter_rows(), 100) if page.height else ()
    return min(10, sum(any(is_value(_as_text(cell)) for cell in row[:50]) for row in rows))


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(getattr(cell, "value", cell)).strip()
