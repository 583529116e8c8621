"""The one writer: CSV that a spreadsheet opens as data, never as formulas."""

import re

import numpy as np
import pandas as pd

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
# A sign alone, or before a number, computes nothing.
_SIGNED_NUMBER = re.compile(r" *[-+](?:[\d.,]+(?:[eE][-+]?\d+)?%?)? *")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')


def to_csv(frame: pd.DataFrame) -> str:
    """Write a data frame as CSV, with ISO dates, decimal points and empty cells for missing values.

    Text is written as it is, with one exception: if a spreadsheet would run it as a formula, it gets an
    apostrophe in front.

    Parameters
    ----------
    frame : pandas.DataFrame
        The table. Its index is not written.

    Returns
    -------
    str
    """
    columns = [[_as_cell(name), *_cells(column)] for name, column in frame.items()]
    # A row of one empty cell needs quotes, or it would be an empty line.
    return "".join((",".join(row) or '""') + "\n" for row in zip(*columns, strict=True))


def _cells(column: pd.Series) -> list[str]:
    if column.dtype.kind == "M":
        texts = column.astype(str).str.replace(" ", "T")
    elif column.dtype.kind == "f" and _is_whole(column.dropna().to_numpy()):
        texts = column.astype("Int64").astype(str)
    elif column.dtype.kind in "fbiu":
        texts = column.astype(str)
    else:
        texts = column.astype(object).map(_as_cell, na_action="ignore")
    return texts.astype(object).where(column.notna().to_numpy(), "").tolist()


def _is_whole(numbers: np.ndarray) -> bool:
    return bool(np.all((numbers == np.round(numbers)) & (abs(numbers) < 2**53)))


def _as_cell(value: object) -> str:
    """The quotes are added here because older versions of the csv module leave a carriage return bare."""
    text = str(value)
    if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
