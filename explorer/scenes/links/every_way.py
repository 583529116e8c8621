"""Every way in which a few customers can link, side by side, with those that make one table first."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

import ddcrp
from ddcrp.arrays import Flags, Floats, Longs
from ddcrp.partitions import tables
from explorer.pictures.link_graph import customer_names
from explorer.view.marks import Arrows, Dots, Rects
from explorer.view.panels import Picture
from explorer.view.theme import ACCENT, FAINT, INK, MUTED

MOST_LISTED = 4


@dataclass
class Ways:
    """Each array has a row for each way. They are in order of their number of tables."""

    links: Longs
    chances: Floats

    @property
    def one_table(self) -> Flags:
        return tables(self.links).max(axis=1) == 0

    @property
    def chance_of_one_table(self) -> float:
        return float(self.chances[self.one_table].sum())


def every_way(prior: ddcrp.Prior) -> Ways:
    """For a prior in which each customer may link to itself or to any customer before it."""
    links = np.array(list(itertools.product(*(range(i + 1) for i in range(prior.n)))))
    links = links[np.argsort(tables(links).max(axis=1), kind="stable")]
    return Ways(links, np.exp([prior.log_prob(way) for way in links]))


def ways_picture(ways: Ways, drawn: Longs, drawn_by: int) -> Picture:
    """A card for each way. The top row is those with one table. `drawn` is outlined from frame `drawn_by`."""
    count, n = ways.links.shape
    columns = math.factorial(n - 1)
    row, column = np.divmod(np.arange(count), columns)
    x = column[:, None] + 0.5 + 0.21 * (np.arange(n) - (n - 1) / 2)
    colours = np.repeat(np.where(ways.one_table, ACCENT, MUTED), n)
    targets = ways.links + n * np.arange(count)[:, None]
    card = (column + 0.02, row + 0.04, column + 0.98, row + 0.96)
    is_drawn = (ways.links == drawn).all(axis=1)
    bend = 0.4 if n == MOST_LISTED else 0.2  # Wider cards need flatter arches.
    layers = [
        Rects(
            "cards",
            *card,
            np.where(ways.one_table, 0.14, 0.25),
            colour=np.where(ways.one_table, ACCENT, FAINT),
        ),
        Rects("drawn", *card, 0, 2, opacity=is_drawn, born=drawn_by),
        Arrows("links", "customers", targets.ravel(), width=1.5, bend=bend, loop_angle=-90, colour=colours),
        Dots(
            "customers",
            x.ravel(),
            np.repeat(row + 0.53, n),
            32 / n,
            0.08,
            customer_names(n) * count,
            colour=colours,
        ),
    ]
    return Picture(
        "ways",
        f"All {count} ways to link",
        layers,
        (0, columns),
        (n, 0),
        legend={"One table": ACCENT, "More tables": MUTED, "This draw": INK},
        outlined=["This draw"],
        size=2.0,
    )
