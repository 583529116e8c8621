"""A data set, and the reading of the files that ship in the package."""

from dataclasses import dataclass
from importlib.resources import files

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """One row of ``frame`` for each customer, and what its columns are for.

    ``values``, ``time``, ``coords`` and ``latlon`` name columns of ``frame``. Documents have ``counts``
    (documents by words) in place of ``values``. ``edges`` is ``(E, 2)`` row numbers, source then target.
    ``truth`` is ``(N,)`` group numbers, where the groups are known.
    """

    title: str
    source: str
    licence: str
    frame: pd.DataFrame
    values: tuple[str, ...] = ()
    time: str | None = None
    coords: tuple[str, ...] | None = None
    latlon: tuple[str, str] | None = None
    edges: np.ndarray | None = None
    counts: pd.DataFrame | None = None
    truth: np.ndarray | None = None

    @property
    def x(self) -> np.ndarray:
        """The observations: ``(N,)`` for one column of values, otherwise ``(N, D)``."""
        x = (self.frame[list(self.values)] if self.counts is None else self.counts).to_numpy(float, copy=True)
        return x[:, 0] if x.shape[1] == 1 else x

    def __len__(self) -> int:
        return len(self.frame)

    def __repr__(self) -> str:
        return f"<Dataset {self.title!r}: {len(self):,} rows of {', '.join(self.frame.columns)}>"


def packaged(name: str, *, dates: str | None = None) -> pd.DataFrame:
    """Read ``data/<name>.csv``. No cell is missing, so words such as "null" stay words."""
    with (files("ddcrp.datasets") / "data" / f"{name}.csv").open("rb") as file:
        frame = pd.read_csv(file, keep_default_na=False)
    if dates:
        frame[dates] = pd.to_datetime(frame[dates], utc=True).dt.tz_localize(None)
    return frame


def packaged_edges(name: str, keys: pd.Series) -> np.ndarray:
    """Read an edge list whose ends are entries of ``keys``, as row numbers."""
    rows = pd.Index(keys)
    return np.column_stack([rows.get_indexer(ends) for _, ends in packaged(name).items()])
