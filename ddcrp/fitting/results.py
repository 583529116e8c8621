"""The user's own table, with the answer beside each row."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ddcrp.files.names import distinct_names
from ddcrp.files.table import Table
from ddcrp.fitting.model import Model


def results_table(
    table: Table,
    model: Model,
    labels: np.ndarray,
    confidence: np.ndarray,
    others: Mapping[str, np.ndarray] | None = None,
) -> pd.DataFrame:
    """Put each row's table and confidence beside it.

    Parameters
    ----------
    table : files.Table
    model : Model
        The model that was built from ``table``.
    labels, confidence : numpy.ndarray, shape (N,)
        One value for each customer.
    others : mapping of str to numpy.ndarray, optional
        More such columns, to follow those two.

    Returns
    -------
    pandas.DataFrame
        As from `with_columns`, with the new columns ``table`` and ``confidence``.
    """
    # Shares of draws often lie exactly on a tie, which the order of a sum must not decide.
    rounded = np.round(np.round(confidence, 10), 4)
    return with_columns(table, model, {"table": labels, "confidence": rounded, **(others or {})})


def with_columns(table: Table, model: Model, columns: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """Put any values for each customer beside the table's rows.

    Parameters
    ----------
    table : files.Table
    model : Model
        The model that was built from ``table``.
    columns : mapping of str to numpy.ndarray, shape (N,)
        The new columns. A row with no time or place is no customer, so its new cells are empty.

    Returns
    -------
    pandas.DataFrame
        Every row and column of the table, then the new columns. The columns that the model uses hold numbers
        or dates. The others hold text, exactly as it was typed in the file.
    """
    frame = pd.DataFrame({name: model.unused.get(name, read) for name, read in table.frame.items()})
    frame = frame.reset_index(drop=True)
    frame.columns = distinct_names([*columns, *frame.columns])[len(columns) :]
    added = pd.DataFrame(columns, index=np.flatnonzero(model.kept))
    return frame.join(added.astype(dict.fromkeys(added.select_dtypes("integer"), "Int64")))
