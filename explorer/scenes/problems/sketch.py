"""The small picture beside a problem. It shows what the words give, and nothing of the answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from explorer.pictures.link_graph import customer_names
from explorer.view.marks import Arrows, Dots
from explorer.view.panels import Axis, Picture
from explorer.view.theme import MUTED


@dataclass(frozen=True)
class Sketch:
    """Customers in a row. `links` maps (source, target) to a label, and `below` an x to words under it."""

    x: Sequence[float]
    colours: Sequence[int] | int = MUTED
    links: Mapping[tuple[int, int], str] = field(default_factory=dict)
    below: Mapping[float, str] = field(default_factory=dict)
    names: Sequence[str] | None = None

    def picture(self, id: str, size: float) -> Picture:
        names = self.names or customer_names(len(self.x))
        source, target = np.array([*self.links], dtype=int).reshape(-1, 2).T
        links = Arrows(
            "links", "customers", target, source, 1.8, [*self.links.values()], True, loop_angle=-90
        )
        links.colour = MUTED
        layers = [links, Dots("customers", self.x, 0, 16, 0.42, names, colour=self.colours)]
        axis = Axis(ticks=[*self.below], names=[*self.below.values()]) if self.below else None
        x = (min(self.x) - 0.6, max(self.x) + 0.6)
        y = (-0.5 if self.links else -0.8, 1)
        return Picture(id, "", layers, x, y, x_axis=axis, size=size)


def in_time(times: Sequence[float], colours: Sequence[int] | int = MUTED) -> Sketch:
    return Sketch(
        times, colours, below={t: "time 1" if t == 1 else str(t) for t in range(1, int(max(times)) + 1)}
    )
