"""Measuring a workbook before it is loaded.

A sheet is loaded as one rectangle, so in a small file a stray cell far from the table could fill the memory.
"""

import re
import zipfile
from xml.etree import ElementTree

from ddcrp.files.limits import check_bytes, check_shape

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def check_size(archive: zipfile.ZipFile, *, ods: bool) -> None:
    check_bytes(sum(member.file_size for member in archive.infolist()), "The unpacked workbook")
    if ods:
        _check_ods(archive)
        return
    for member in archive.infolist():
        if places := _FILLED_CELL.findall(archive.read(member)):
            columns, rows = (set(part) for part in zip(*places, strict=True))
            check_shape(max(map(int, rows)), max(map(_column_number, columns)))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _check_ods(archive: zipfile.ZipFile) -> None:
    """An ods sheet gives no addresses. It says how many times each row and each cell is repeated."""
    height = width = characters = 0
    for _, element in ElementTree.iterparse(archive.open("content.xml")):
        if element.tag == f"{_ODS}table":
            height = width = 0
        elif element.tag == f"{_ODS}table-row":
            repeats = int(element.get(f"{_ODS}number-rows-repeated", 1))
            height += repeats
            row_width, row_characters = _measure_row(element)
            if row_width:
                width = max(width, row_width)
                characters += repeats * row_characters
                check_shape(height, width)
                check_bytes(characters, "The unpacked workbook")
            element.clear()


def _measure_row(row: ElementTree.Element) -> tuple[int, int]:
    """The number of a row's last filled column, and how many characters the row holds."""
    column = last_filled = characters = 0
    for cell in row:
        repeats = int(cell.get(f"{_ODS}number-columns-repeated", 1))
        column += repeats
        if len(cell) or any(name.endswith("value-type") for name in cell.attrib):
            last_filled = column
            characters += repeats * sum(map(len, cell.itertext()))
    return last_filled, characters
