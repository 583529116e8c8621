"""Telling a file's format from its first bytes, and unpacking it if it is compressed."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from typing import Any

from ddcrp.files.errors import listed
from ddcrp.files.limits import MAX_BYTES, check_bytes

ZIP = b"PK\x03\x04"
DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)

_COMPRESSED: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_NOT_READ = {
    rb"\xd0\xcf\x11\xe0": "an old xls workbook, or one with a password",
    rb"%PDF-": "a PDF document",
    rb"PAR1\x15": "a Parquet file",
    rb"ARROW1\0|FEA1\0": "an Arrow or Feather file",
    rb"SQLite format 3": "an SQLite database",
    rb"\x89HDF|CDF[\x01\x02\x05]": "an HDF5 or NetCDF file",
    rb"MATLAB \d\.\d MAT": "a MATLAB file",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"RDX\d\n|X\n\0\0\0": "an R data file",
    rb"\$FL[23]@": "an SPSS file",
    rb"<stata_dta>": "a Stata file",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "a 7z, RAR or Zstandard archive",
    rb"(?s).{257}ustar[\0 ]": "a tar archive",
    rb"\{\\rtf": "an RTF document",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": "a web page or an XML file",
}
# These formats are zip archives, known by one of their members.
_ZIPPED_NOT_READ = {
    "xl/workbook.bin": "an xlsb workbook",
    "word/document.xml": "a Word document",
    "Index/Document.iwa": "a Numbers document",
}


def unpacked(data: bytes) -> bytes:
    """The file inside a gzip, bzip2, xz or zip archive. A workbook or any other file comes back as it is."""
    try:
        for signature, opener in _COMPRESSED.items():
            if re.match(signature, data):
                return _read_within_limit(opener(io.BytesIO(data)))
        return _only_member(data) if data.startswith(ZIP) else data
    except DAMAGE as error:
        raise ValueError("The file is an archive or a workbook, but it is damaged or locked") from error


def check_format(data: bytes) -> None:
    """Refuse by name a format that is not read."""
    for signature, name in _NOT_READ.items():
        if re.match(signature, data[:1000]):
            raise _not_read(name)


def _only_member(data: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if any(member.header_offset < 0 for member in archive.infolist()):
            raise zipfile.BadZipFile("Some bytes are lost from the middle")
        members = archive.namelist()
        if "xl/workbook.xml" in members or "content.xml" in members:
            return data
        for member, name in _ZIPPED_NOT_READ.items():
            if member in members:
                raise _not_read(name)
        files = [member for member in members if not member.endswith("/") and "__MACOSX/" not in member]
        if len(files) != 1:
            raise ValueError(f"The file is a zip archive of {listed(files)}. Unpack it, and give one file")
        return _read_within_limit(archive.open(files[0]))


def _read_within_limit(file: Any) -> bytes:
    with file:
        data = file.read(MAX_BYTES + 1)
    check_bytes(len(data), "The unpacked file")
    return data


def _not_read(name: str) -> ValueError:
    return ValueError(f"The file is {name}, which is not read. Save the table as CSV or plain xlsx")
