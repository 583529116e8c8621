"""A table as it was understood."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ddcrp.files.errors import listed, quoted
from ddcrp.files.names import name_words


@dataclass(frozen=True, eq=False)
class Table:
    """A table, and what was learned while reading it. ``Table(frame)`` wraps any data frame.

    Attributes
    ----------
    frame : pandas.DataFrame
        Columns of numbers, dates or text, with NaN or NaT where a value is missing.
    notes : tuple of str
        What was skipped or assumed, in sentences for the user.
    faults : dict
        An error for each column that was kept as text because of a typo or an ambiguity.
    faulty_dates : tuple of str
        Those of the faulty columns that hold dates.
    lines : numpy.ndarray or None
        Each row's line in the file.
    sheets : tuple of str
        The names of a workbook's sheets.
    typed : pandas.DataFrame or None
        The same rows and columns as ``frame``, with each cell as the text that was in the file.
    column_lines : dict
        Each column's line in the file, if the file had time across the top and so was turned.
    """

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    faults: dict[str, ValueError] = field(default_factory=dict)
    faulty_dates: tuple[str, ...] = ()
    lines: np.ndarray | None = None
    sheets: tuple[str, ...] = ()
    typed: pd.DataFrame | None = None
    column_lines: dict[str, int] = field(default_factory=dict)

    def find(self, name: str) -> str:
        """Look up a column, whatever its letter case, spaces or punctuation.

        Parameters
        ----------
        name : str
            The name as a user might type it.

        Returns
        -------
        str
            The name as ``frame`` has it.
        """
        names = list(self.frame.columns)
        if name in names:
            return name
        for simplify in (str.casefold, name_words):
            matching = [column for column in names if simplify(column) == simplify(name)]
            if len(matching) == 1:
                return matching[0]
        raise ValueError(f"There is no column {quoted(name)}. The columns are {listed(names, 12)}")

    def kind(self, name: str) -> str:
        """Say what a column holds.

        Parameters
        ----------
        name : str
            A column of ``frame``.

        Returns
        -------
        {"number", "date", "text", "faulty"}
            The last is for a column in ``faults``.
        """
        if name in self.faults:
            return "faulty"
        code = self.frame[name].dtype.kind
        return "date" if code == "M" else "number" if code in "biuf" else "text"

    def only(self, names: Sequence[str]) -> "Table":
        """Narrow the table to some of its columns.

        Parameters
        ----------
        names : sequence of str
            Columns of ``frame``.

        Returns
        -------
        Table
        """
        typed = None if self.typed is None else self.typed[list(names)]
        return replace(self, frame=self.frame[list(names)], typed=typed)

    def lines_of(self, rows: np.ndarray) -> list[int]:
        """Find the lines of the file that a message about some rows should cite.

        A row of a turned table has a cell on every line. Then the lines with a missing cell are cited or,
        if there are none, the lines of all the columns.

        Parameters
        ----------
        rows : numpy.ndarray of bool, shape (N,)
            True for each row in question.

        Returns
        -------
        list of int
            Without a file, the header counts as line 1.
        """
        if self.column_lines:
            has_gap = self.frame[rows].isna().any()
            names = self.frame.columns[has_gap] if has_gap.any() else self.frame.columns
            return [self.column_lines[name] for name in names if name in self.column_lines]
        lines = np.arange(len(self.frame)) + 2 if self.lines is None else self.lines
        return lines[rows].tolist()
