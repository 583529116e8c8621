"""Pictures that the scenes on inference share: the data and the exact posterior."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import ddcrp
from explorer.pictures.link_graph import customer_names
from explorer.view.chances import partition_name
from explorer.view.marks import Dots, Layer, Rects, Texts
from explorer.view.panels import Picture
from explorer.view.theme import ACCENT, FAINT, INK, MUTED

COMPUTING = "Computing…"


def spelled(labels: ArrayLike) -> str:
    """A partition in letters, such as "ABD, C"."""
    return partition_name(labels, customer_names(np.size(labels)))


def customers(values: Sequence[float], colours: ArrayLike, radius: float = 16) -> Dots:
    """Layer "customers": time across, and value up."""
    names = customer_names(len(values))
    return Dots("customers", np.arange(len(values)), values, radius, 0.36, names, colour=colours, names=names)


def exact_bars(
    exact: ddcrp.Exact | None, sampled: ArrayLike, rows: int, now: ArrayLike | None = None, **panel: Any
) -> Picture:
    """The likeliest partitions and then all the others, with the share of draws inside each exact outline.

    `sampled` is (frames, partitions), and `now` marks one partition in each frame.
    """
    panel |= {"legend": {"Draws": ACCENT, "Exact": INK}}
    if exact is None:
        return Picture("exact", "Posterior", [waiting_note()], (0, 1), (0, 1), **panel)
    top = np.argsort(-exact.log_probabilities.round(9), kind="stable")[: rows - 1]
    truth, shares = (
        np.column_stack([law[:, top], np.maximum(0, law.sum(axis=1) - law[:, top].sum(axis=1))])
        for law in (exact.probabilities[None], np.atleast_2d(sampled))
    )
    names = [*(spelled(exact.labels[row]) for row in top), f"{len(exact.labels) - len(top)} others"]
    y = np.arange(rows)
    reach = min(1.0, 1.3 * truth.max())
    left, right = (-0.95, 1.8) if rows > 6 else (-0.42, 1.42)
    numbers: dict[str, Any] = {"size": 14, "align": "right"}
    layers: list[Layer] = [
        Texts("names", 0, y, names, size=14, align="right", dx=-8, room=-1.25 * left * reach),
        Rects("sampled", 0, y - 0.24, np.minimum(shares, reach), y + 0.24, colour=ACCENT),
        Rects("exact", 0, y - 0.37, truth[0], y + 0.37, shade=0, outline=1.5),
        Texts(
            "shares",
            (1 + right) / 2 * reach,
            y,
            value=shares,
            colour=ACCENT,
            opacity=shares.sum(axis=1, keepdims=True) > 0,
            **numbers,
        ),
        Texts("truths", right * reach, y, value=truth[0], **numbers),
    ]
    if now is not None:
        panel["legend"] = {"Now": FAINT, **panel["legend"]}
        row_of = np.full(len(exact.labels), len(top))
        row_of[top] = np.arange(len(top))
        at = row_of[np.asarray(now)][:, None]
        layers.insert(
            0,
            Rects(
                "now", (left - 0.03) * reach, at - 0.5, (right + 0.05) * reach, at + 0.5, 0.45, colour=FAINT
            ),
        )
    return Picture("exact", "Posterior", layers, (left * reach, right * reach), (rows - 0.5, -0.5), **panel)


def waiting_note(words: str = COMPUTING) -> Texts:
    """For a picture from (0, 0) to (1, 1) whose numbers are on their way."""
    return Texts("waiting", 0.5, 0.5, words, colour=MUTED)
