"""What sets each table apart."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import rel_entr


def telling_words(
    counts: np.ndarray, labels: np.ndarray, words: Sequence[str], most: int = 5
) -> list[list[str]]:
    """Each table's words of largest ``p log(p / q)``: its own frequency against the overall one."""
    totals = pd.DataFrame(counts).groupby(labels).sum().to_numpy(float)
    own = totals / np.maximum(totals.sum(axis=1, keepdims=True), 1)
    scores = rel_entr(own, totals.sum(axis=0) / max(totals.sum(), 1))
    return [[words[k] for k in np.argsort(-row, kind="stable")[:most] if row[k] > 0] for row in scores]
