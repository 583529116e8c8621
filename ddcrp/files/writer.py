"""The one writer: CSV that a spreadsheet opens as data, never as formulas."""

import re

import numpy as np
import pandas as pd

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def to_csv(frame: pd.DataFrame) -> str:
    """CSV with ISO dates, decimal points and empty cells for missing values, without the index.

    Text that a spreadsheet would run, in a cell or a header, gets an apostrophe in front.
    """
    written = pd.DataFrame(
        {j: _column(column.reset_index(drop=True)) for j, (_, column) in enumerate(frame.items())}
    )
    header = [_as_text(name) for name in frame.columns]
    return written.to_csv(index=False, header=header, lineterminator="\n")


def _column(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "M":
        return column.astype(str).str.replace(" ", "T").where(column.notna())
    if column.dtype.kind == "f":
        present = column.dropna().to_numpy()
        whole = np.all((present == np.round(present)) & (abs(present) < 2**53))
        return column.astype("Int64") if whole else column
    if column.dtype.kind in "biu":
        return column
    return column.astype(object).map(_as_text, na_action="ignore")


def _as_text(cell: object) -> str:
    text = re.sub(r"\r\n?", "\n", str(cell))
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
