"""A table as it was understood."""

import re
import unicodedata
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ddcrp.files.errors import listed, quoted


@dataclass(frozen=True, eq=False)
class Table:
    """The columns of ``frame`` are numbers, dates or text, with NaN or NaT where a value is missing.

    ``notes`` tell the user what was skipped or decided. ``faults`` holds an error for each column that was
    kept as text because of a typo or an ambiguity. ``faulty_dates`` names those of them that hold dates.
    ``lines`` is each row's line in the file, and ``sheets`` names a workbook's sheets.
    """

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    faults: dict[str, ValueError] = field(default_factory=dict)
    faulty_dates: tuple[str, ...] = ()
    lines: np.ndarray | None = None
    sheets: tuple[str, ...] = ()

    def find(self, name: str) -> str:
        """The column that ``name`` means, whatever its letter case, spaces or punctuation."""
        names = list(self.frame.columns)
        if name in names:
            return name
        for simplify in (str.casefold, name_words):
            matching = [column for column in names if simplify(column) == simplify(name)]
            if len(matching) == 1:
                return matching[0]
        raise ValueError(f"There is no column {quoted(name)}. The columns are {listed(names, 12)}")

    def kind(self, name: str) -> str:
        """One of "number", "date" and "text"; or "faulty", for a column in ``faults``."""
        if name in self.faults:
            return "faulty"
        code = self.frame[name].dtype.kind
        return "date" if code == "M" else "number" if code in "biuf" else "text"

    def lines_of(self, rows: np.ndarray) -> list[int]:
        """The lines of the rows that a mask selects. Without a file, the header counts as line 1."""
        lines = np.arange(len(self.frame)) + 2 if self.lines is None else self.lines
        return lines[rows].tolist()


def name_words(name: str) -> list[str]:
    """The lower-case words of a column's name: "Start_Date (UTC)" gives start, date, utc."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|ID$)", " ", unicodedata.normalize("NFC", name))
    return re.findall(r"[^\W_]+", spaced.casefold())
