"""Splitting lines of text into cells, and guessing what separates them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from ddcrp.files.cells import is_value
from ddcrp.files.limits import MAX_BYTES
from ddcrp.files.numbers import looks_like_number
from ddcrp.files.overrules import ALIGNED, ONE_COLUMN

# Both are in order of preference.
_MARKS = ("\t", ";", "|", ",")
_SPACES = (ALIGNED, " ")

IN_QUOTES = r'"(?:[^"]++|"")*+"'
_QUOTED_CELL = re.compile(rf"(?<![^\t;|,\r\n]){IN_QUOTES}(?![^\t;|,\r\n])")
# A record is a line, with any further lines that its quoted cells run over.
_RECORD = re.compile(rf'(?:{_QUOTED_CELL.pattern}|[^"\r\n]++|")++')
_GAP = re.compile(r"[;|\t]|,\S|,$|  ")
_SAMPLE_RECORDS = 120
_SAMPLE_CHARACTERS = 100_000

csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))


def split(lines: Iterable[str], separator: str, *, padded: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line number and its cells. If cells are ``padded``, a quote may open after spaces."""
    if separator == ALIGNED:
        lines = (re.sub(r"\s{2,}", "\t", line.strip()) + "\n" for line in lines)
        separator = "\t"
    elif separator == " ":
        lines = (" ".join(line.split()) + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded)
    line = 1
    for row in reader:
        yield line, row
        line = reader.line_num + 1


def guess_separator(text: str) -> str:
    """The separator that gives the most rows of one width, with the most cells that are values."""
    sample = _sample(text)
    if sample and (declared := re.fullmatch(r'"?sep=([,;|\t])"?\s*', sample[0])):
        return declared[1]
    sample = [_QUOTED_CELL.sub(_without_prose, record) for record in sample]
    while len(sample) > 3 and sum(map(len, sample)) > _SAMPLE_CHARACTERS:
        sample = sample[: len(sample) // 2 + 1]
    rows = {separator: _rows(sample, separator) for separator in (*_MARKS, *_SPACES)}
    if tidy := [mark for mark in _MARKS if _is_tidy(rows[mark])]:
        return max(tidy, key=lambda mark: _score(rows[mark]))
    scores = {separator: _score(rows[separator]) for separator in rows}
    scores[ONE_COLUMN] = _score_as_one_column([record.strip() for record in sample])
    return max(scores, key=scores.__getitem__)


def _sample(text: str) -> list[str]:
    records = (match[0] for match in _RECORD.finditer(text))
    content = (record for record in records if record.strip() and record[0] != "#")
    return list(islice(content, _SAMPLE_RECORDS))


def _without_prose(cell: re.Match[str]) -> str:
    """The spaces, commas and line breaks inside quotes say nothing about the separator."""
    return cell[0] if is_value(cell[0][1:-1]) else '"text"'


def _rows(sample: list[str], separator: str) -> list[list[str]]:
    return [[cell.strip() for cell in row] for _, row in split(sample, separator)]


def _is_tidy(rows: list[list[str]]) -> bool:
    """Whether these are a row of names and then rows of the same width, as a program would write them."""
    if len(rows) < 3 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows):
        return False
    return not any(re.search(r"^\d|[\t;|]|  ", name) for name in rows[0])


def _score(rows: list[list[str]]) -> float:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width = max(widths, key=lambda width: (widths[width], width), default=None)
    return sum(1 + sum(map(is_value, row)) / max(1, sum(map(bool, row))) for row in rows if len(row) == width)


def _score_as_one_column(sample: list[str]) -> float:
    """The half point for a heading makes "level / 10,5 / 10,7" one column of decimal commas."""
    values = [is_value(line) and (looks_like_number(line) or not _GAP.search(line)) for line in sample]
    if not sample or (not values[0] and _GAP.search(sample[0])):
        return 0
    return 2 * sum(values) + 0.5 * (not values[0])
