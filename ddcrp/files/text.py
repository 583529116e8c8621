"""A text file as a grid of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from bs4.dammit import UnicodeDammit

from ddcrp.files.cells import Grid, is_value
from ddcrp.files.limits import check_shape
from ddcrp.files.numbers import looks_like_number

# In order of preference. Two spaces stand for columns aligned by runs of spaces, whose cells may hold one.
_SEPARATORS = ("\t", ";", "|", ",", "  ", " ")
_ONE_COLUMN = "\x1f"
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")
_GAP = re.compile(r"[;|\t]|,\S|,$|  ")
_SAMPLE_LINES = 120
_SAMPLE_CHARACTERS = 100_000


def text_grid(data: bytes) -> Grid:
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    text = text.replace("\0", "")
    if len(_CONTROL.findall(text[:2000])) > 5:
        raise ValueError("The file is neither a workbook nor text")
    separator = _separator(text)
    rows, lines, width = [], [], 0
    for line, row in _split(io.StringIO(text, newline=None), separator, strict=True):
        if any(row):
            rows.append(row)
            lines.append(line)
            width = max(width, len(row))
            check_shape(len(rows), width)
    return Grid(rows, lines, separator[0])


def _split(lines: Iterable[str], separator: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line number and its cells."""
    if separator == "  ":
        lines, separator = (re.sub(r"\s{2,}", "\t", line.strip()) + "\n" for line in lines), "\t"
    elif separator == " ":
        lines = (" ".join(line.split()) + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if strict and reader.line_num > line:
                _check_quotes(row, separator, line)
            yield line, [cell.strip() for cell in row]
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise ValueError(f"Line {line} has an overlong cell, or a quote that is never closed") from error


def _check_quotes(row: list[str], separator: str, line: int) -> None:
    """A cell may hold line breaks, but one that holds rows of data began with a stray quote."""
    for cell in row:
        swallowed = [part.split(separator) for part in cell.split("\n")[1:] if part]
        if swallowed and all(len(part) >= len(row) and any(map(is_value, part)) for part in swallowed):
            raise ValueError(f"Line {line} has a quote that is not closed, which hides the rows after it")


def _separator(text: str) -> str:
    """The separator that gives the most rows of one width, with the most cells that are values."""
    content = (line for line in io.StringIO(text, newline=None) if line.strip() and line[0] != "#")
    sample = list(islice(content, _SAMPLE_LINES))
    if sample and (declared := re.fullmatch(r'"?sep=([,;|\t])"?\s*', sample[0])):
        return declared[1]
    while len(sample) > 3 and sum(map(len, sample)) > _SAMPLE_CHARACTERS:
        sample = sample[: len(sample) // 2 + 1]
    scores = {separator: _score(sample, separator) for separator in _SEPARATORS}
    scores[_ONE_COLUMN] = _score_as_one_column([line.strip() for line in sample])
    return max(scores, key=scores.__getitem__)


def _score(sample: list[str], separator: str) -> float:
    rows = [row for _, row in _split(sample, separator, strict=False) if len(row) > 1]
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    return sum(1 + sum(map(is_value, row)) / max(1, sum(map(bool, row))) for row in rows if len(row) == width)


def _score_as_one_column(sample: list[str]) -> float:
    """The half point for a heading makes "level / 10,5 / 10,7" one column of decimal commas."""
    values = [is_value(line) and (looks_like_number(line) or not _GAP.search(line)) for line in sample]
    if not sample or (not values[0] and _GAP.search(sample[0])):
        return 0
    return 2 * sum(values) + 0.5 * (not values[0])
