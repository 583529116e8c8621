"""Outlines to draw behind places, so that a map needs no network."""

import pandas as pd

from ddcrp.datasets.dataset import packaged


def coastlines() -> pd.DataFrame:
    """The world's coasts as ``line``, ``longitude``, ``latitude``. No line crosses the 180° meridian.

    From Natural Earth (public domain), via world-atlas (ISC licence, Michael Bostock).

    Returns
    -------
    pandas.DataFrame
    """
    return packaged("coastlines")


def state_outlines() -> pd.DataFrame:
    """The US states as closed rings: ``state``, ``ring``, ``longitude``, ``latitude``.

    From the US Census Bureau (public domain), via us-atlas (ISC licence, Michael Bostock).

    Returns
    -------
    pandas.DataFrame
    """
    return packaged("us_states_outlines")
