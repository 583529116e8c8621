"""An xlsx or ods workbook as a grid of cells."""

import io
import zipfile
from datetime import timedelta
from itertools import islice
from typing import Any
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ddcrp.files.cells import is_value
from ddcrp.files.errors import listed, quoted
from ddcrp.files.formats import DAMAGE
from ddcrp.files.grid import Grid, make_grid
from ddcrp.files.workbook_size import check_size


def workbook_grid(data: bytes, sheet: str | None) -> Grid:
    """The named sheet, or else the first visible one that holds a table."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            ods = "content.xml" in archive.namelist()
            check_size(archive, ods=ods)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            names = [
                about.name
                for about in book.sheets_metadata
                if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
            ]
            # Calamine cannot tell which cells of an ods sheet are merged.
            pages = (book.get_sheet_by_name(name, load_merged_cells=not ods) for name in _named(names, sheet))
            page = max(pages, key=_likeness_to_a_table)
            rows = [[_as_text(cell) for cell in row] for row in page.to_python(preserve_errors=True)]
    except (CalamineError, ParseError, *DAMAGE) as error:
        raise ValueError("The file is not an xlsx or ods workbook, or it is damaged or locked") from error
    top, left = page.start or (0, 0)
    for (first, column), (last, _) in [] if ods else page.merged_cell_ranges:
        _fill_down(rows, first - top, last - top, column - left)
    others = [name for name in names if name != page.name]
    notes = (f"Read the sheet {quoted(page.name)}, and not {listed(others)}.",) if others else ()
    return make_grid(enumerate(rows, top + 1))._replace(notes=notes, sheets=tuple(names))


def _named(names: list[str], wanted: str | None) -> list[str]:
    matching = [name for name in names if wanted is None or name.casefold() == wanted.casefold()]
    if not matching:
        raise ValueError(f"The workbook has no sheet {quoted(wanted or '')}. It has {listed(names)}")
    return matching


def _likeness_to_a_table(page: CalamineSheet) -> int:
    """Rows that hold a value, counted up to ten so that the first of several real tables wins."""
    rows = islice(page.iter_rows(), 100) if page.height else ()
    return min(10, sum(any(is_value(_as_text(cell).strip()) for cell in row[:50]) for row in rows))


def _fill_down(rows: list[list[str]], first: int, last: int, column: int) -> None:
    """A cell that is merged over several rows belongs to each of them, but is stored only in the first."""
    if 0 <= first < len(rows) and 0 <= column < len(rows[first]):
        for row in rows[first + 1 : last + 1]:
            if any(row):
                row[column] = rows[first][column]


def _as_text(cell: Any) -> str:
    """The value that is stored. Calamine gives neither a cell's number format nor its formula."""
    if isinstance(cell, timedelta):
        return _as_hours(cell)
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(getattr(cell, "value", cell))


def _as_hours(duration: timedelta) -> str:
    """As a spreadsheet shows a duration, such as 26:00:00."""
    hours, rest = divmod(abs(duration), timedelta(hours=1))
    sign = "-" if duration < timedelta(0) else ""
    return f"{sign}{hours}{str(rest).removeprefix('0')}"
