"""The user's own table, with the answer beside each row."""

import numpy as np
import pandas as pd

from ddcrp.files.layout import distinct_names
from ddcrp.files.table import Table
from ddcrp.fitting.model import Model


def results_table(table: Table, model: Model, labels: np.ndarray, confidence: np.ndarray) -> pd.DataFrame:
    """The whole table, then ``table`` and ``confidence``, which are empty where a row had no place."""
    frame = table.frame.reset_index(drop=True)
    frame.columns = distinct_names(["table", "confidence", *frame.columns])[2:]
    # Shares of draws often lie exactly on a tie, which the order of a sum must not decide.
    confidence = np.round(np.round(confidence, 10), 4)
    answer = {"table": pd.array(labels, dtype="Int64"), "confidence": confidence}
    return frame.join(pd.DataFrame(answer, index=np.flatnonzero(model.kept)))
