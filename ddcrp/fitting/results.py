"""The user's own table, with the answer beside each row."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ddcrp.files.layout import distinct_names
from ddcrp.files.table import Table
from ddcrp.fitting.model import Model


def results_table(table: Table, model: Model, labels: np.ndarray, confidence: np.ndarray) -> pd.DataFrame:
    """The whole table, then ``table`` and ``confidence``."""
    # Shares of draws often lie exactly on a tie, which the order of a sum must not decide.
    return with_columns(table, model, {"table": labels, "confidence": np.round(np.round(confidence, 10), 4)})


def with_columns(table: Table, model: Model, columns: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """The whole table, then these columns of a value for each customer: empty where a row had no place."""
    frame = table.frame.reset_index(drop=True)
    frame.columns = distinct_names([*columns, *frame.columns])[len(columns) :]
    added = pd.DataFrame(columns, index=np.flatnonzero(model.kept))
    return frame.join(added.astype(dict.fromkeys(added.select_dtypes("integer"), "Int64")))
