"""JSON as a grid of cells."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ddcrp.files.grid import Grid, make_grid
from ddcrp.files.limits import check_shape

# Around the JSON there may be comment lines, or the fence of a block of code.
_PADDING = re.compile(r"(?:\s++|(?://|```).*+)*+")
_OPENING = re.compile(_PADDING.pattern + r'(?:\[\s*[\[{]|\{\s*")')
# Numbers stay text, so that they are read like any other cell and can come back as they were typed.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)


def looks_like_json(text: str) -> bool:
    return _OPENING.match(text) is not None


def json_grid(text: str) -> Grid:
    """A list of records or of rows, a record on each line, or an object that holds records or columns."""
    try:
        documents = list(_documents(text))
        rows = _rows(documents[0] if len(documents) == 1 else documents)
    except json.JSONDecodeError as error:
        raise ValueError(f"The file looks like JSON, but line {error.lineno} breaks its rules") from None
    except RecursionError:
        raise ValueError("The file is JSON that is nested too deeply to be a table") from None
    note = "Read as JSON. Where a line is cited, the names are line 1 and the first record is line 2."
    return make_grid(enumerate(rows, 1))._replace(notes=(note,))


def _documents(text: str) -> Iterator[Any]:
    end = 0
    while (padding := _PADDING.match(text, end)) and padding.end() < len(text):
        document, end = _DECODER.raw_decode(text, padding.end())
        yield document


def _rows(document: Any) -> list[list[str]]:
    if isinstance(document, dict):
        return _rows_in_object(document)
    if _is_list_of(document, list):
        return [[_as_text(cell) for cell in row] for row in document]
    if not _is_list_of(document, dict):
        raise _no_table()
    records = [dict(_fields(record)) for record in document]
    names = list(dict.fromkeys(name for record in records for name in record))
    check_shape(len(records), len(names))
    return [names, *([_as_text(record.get(name)) for name in names] for record in records)]


def _rows_in_object(document: dict[str, Any]) -> list[list[str]]:
    """The object's longest list of records or, if it has none, its lists as columns."""
    lists = {name: value for name, value in _fields(document) if isinstance(value, list)}
    if tables := [value for value in lists.values() if _is_list_of(value, dict)]:
        return _rows(max(tables, key=len))
    if len({len(column) for column in lists.values()}) != 1:
        raise _no_table()
    return _rows([list(lists), *map(list, zip(*lists.values(), strict=True))])


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A record's fields, with those of a nested record under names such as "place.lat"."""
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _is_list_of(value: list[Any], kind: type) -> bool:
    return bool(value) and all(isinstance(item, kind) for item in value)


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _no_table() -> ValueError:
    return ValueError("The file is JSON, but holds neither a list of records nor columns of one length")
