"""A data set, and the reading of the files that ship in the package."""

from dataclasses import dataclass
from importlib.resources import files

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A table with a row for each customer, and what its columns are for.

    Attributes
    ----------
    title, source, licence : str
        The credit.
    frame : pandas.DataFrame
    values : tuple of str
        The columns of ``frame`` that `x` is made from.
    time : str or None
        The column of times.
    coords, latlon : tuple of str, or None
        The columns of places: in the plane, or as latitude and longitude.
    edges : (E, 2) array of int, or None
        The row numbers of each edge's source and target.
    counts : pandas.DataFrame or None
        For documents, a column for each word. `x` is then made from this.
    truth : (N,) array of int, or None
        Each row's group, where the groups are known.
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
