"""Places on the packaged outlines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
import pandas as pd

from ddcrp import datasets
from explorer.scenes.workbench.pictures.canvas import Canvas, Seating, padded
from explorer.view.marks import Layer, Lines
from explorer.view.theme import MUTED

# West, east, south and north, in degrees.
Region = tuple[float, float, float, float]

_US_SQUEEZE = 0.78
# A state's own centre, its size, and where it is shown instead.
_INSETS = {"Alaska": ((-152, 62), (0.2, 0.38), (-118, 27.5)), "Hawaii": ((-157, 20.5), (1, 1), (-107, 26))}


def world(places: pd.DataFrame, names: Sequence[str], region: Region | None) -> Canvas:
    """The map is cut where there are no places, so that neighbours across the 180° meridian stay together."""
    latitude, longitude = places.to_numpy(float).T
    around = np.unique(longitude % 360)
    gaps = np.diff(around, append=around[0] + 360)
    cut = around[gaps.argmax()] + gaps.max() / 2 if region is None else (region[0] + region[1]) / 2 - 180
    east = cut + (longitude - cut) % 360
    west_end, east_end, south, north = region or (*padded(east, 0.04), *padded(latitude, 0.08))
    squeeze = max(0.2, np.cos(np.radians((south + north) / 2)))
    coast_east, coast_north = _broken(_coasts(), _coasts()["line"])
    coast_east = cut + (coast_east - cut) % 360
    coast_east[1:][abs(np.diff(coast_east)) > 180] = np.nan
    coasts = Lines("coasts", coast_east * squeeze, coast_north, 0.8, colour=MUTED, opacity=0.5)
    frame = {"x": (west_end * squeeze, east_end * squeeze), "y": (south, north), "equal": True}
    return Canvas(east * squeeze, latitude, names, frame, backdrop=[coasts])


@dataclass
class States(Canvas):
    """Each state is filled with its table's colour. `owners` is the row of each point of the `outline`."""

    outline: tuple[np.ndarray, np.ndarray]
    owners: np.ndarray

    @property
    def radius(self) -> float:
        return 5.5

    def moved(self, seats: np.ndarray) -> Self:
        """The figures move from state to state, and the map stays."""
        return replace(super().moved(seats), owners=seats.argsort(axis=1)[:, self.owners])

    def layers(self, seating: Seating) -> list[Layer]:
        colours = np.take_along_axis(np.atleast_2d(seating.colours), np.atleast_2d(self.owners), axis=1)
        return [
            Lines("states", *self.outline, 0.7, fill=0.4, colour=colours, opacity=0.8),
            *super().layers(seating),
        ]


def united_states(frame: pd.DataFrame) -> States:
    outlines = _with_insets(datasets.state_outlines())
    rings = outlines.groupby(["state", "ring"], sort=False).ngroup()
    outlines["owner"] = pd.Index(frame["state"]).get_indexer(outlines["state"])
    east, north, owners = _broken(outlines, rings, "owner")
    centres = _with_insets(frame)
    box = {"x": padded(east, 0.01), "y": padded(north, 0.01), "equal": True}
    places = centres["longitude"].to_numpy(), centres["latitude"].to_numpy()
    return States(*places, list(frame["state"]), box, (east, north), np.nan_to_num(owners).astype(int))


def _with_insets(frame: pd.DataFrame) -> pd.DataFrame:
    points = frame[["longitude", "latitude"]].to_numpy(copy=True)
    points[points[:, 0] > 0, 0] -= 360
    for state, (centre, size, place) in _INSETS.items():
        rows = (frame["state"] == state).to_numpy()
        points[rows] = (points[rows] - centre) * size + place
    return frame.assign(longitude=points[:, 0] * _US_SQUEEZE, latitude=points[:, 1])


def _broken(frame: pd.DataFrame, pieces: pd.Series, *others: str) -> np.ndarray:
    """Longitudes, latitudes and any other columns, with NaN between one piece of line and the next."""
    points = frame[["longitude", "latitude", *others]].to_numpy(float)
    return np.insert(points, np.flatnonzero(np.diff(pieces)) + 1, np.nan, axis=0).T


@cache
def _coasts() -> pd.DataFrame:
    return datasets.coastlines()
