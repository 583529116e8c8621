"""Customers trade names and keep their times. That is not a permutation of the law, and nothing changes."""

import numpy as np

import ddcrp
from ddcrp.arrays import Longs
from explorer.pictures.partition_bars import partition_bars
from explorer.pictures.possible_links import possible_links
from explorer.pictures.trading import Swap, hoppers
from explorer.scenes.exchangeability.settings import Settings, before_and_after, decay_controls
from explorer.scenes.exchangeability.trade import NAMES, results
from explorer.scenes.shared.timed_prior import TimedPrior
from explorer.view import Readout, View
from explorer.view.chances import chance, gap, partition_name
from explorer.view.equations import equation
from explorer.view.marks import Dots
from explorer.view.panels import Column, Picture
from explorer.view.theme import INK, MUTED


def view(s: Settings) -> View:
    orders = np.array([np.arange(4), np.arange(4), s.order])
    names = [[NAMES[i] for i in np.argsort(order)] for order in orders]
    crp, dd = ([renamed(timed, order) for order in orders] for timed in (s.timed.crp, s.timed))
    labels = dd[0].labels[s.partition]
    old = partition_name(labels, names[0])
    new = partition_name(labels, names[-1])
    chances = np.array([law.probabilities[s.partition] for law in dd])
    bars = partition_bars(crp, dd, names, "All 15 partitions", picked=s.partition, size=1.5)
    return View(
        idea="Names do not matter, even to the ddCRP. Only times do.",
        about="Now the customers stay where they are, and only their name tags move. Every distance is "
        "what it was, and so is every weight.",
        controls=["shuffle", *decay_controls()],
        panels=Column([queue(s, orders + 1, labels), bars]),
        timeline=before_and_after(s),
        caption=[f"Each customer wears a name tag. This partition is called ({old}).", *trade(s, old, new)],
        equation=equation(
            r"P_\text{old names}(#old) = #before \qquad P_\text{new names}(#new) = #after",
            old=old,
            new=[old, old, new],
            before=chance(chances[0]),
            after=[*map(chance, chances)],
        ),
        readouts=[Readout("Total variation", [gap(dd[0].total_variation(law)) for law in dd])],
        results=lambda: results(crp, dd),
        script=lambda: script(s),
    )


def trade(s: Settings, old: str, new: str) -> list[str]:
    """The captions of the last two frames."""
    if s.nobody_moves:
        return [
            "Everyone keeps their name tag.",
            "No tag has moved. Shuffle, or drag a name onto another customer.",
        ]
    when = "still" if new == old else "now"
    return [
        "They trade name tags, and keep their times.",
        f"The same people at the same tables are {when} called ({new}). No bar has moved.",
    ]


def renamed(timed: TimedPrior, order: Longs) -> ddcrp.Exact:
    """The law worked out afresh with customer `order[i]` as row i, and listed by the people, as before."""
    law = ddcrp.exact(timed.at(np.array(timed.times)[order]).prior)
    return ddcrp.Exact(law.n, law.log_probabilities[law.index(law.labels[:, order])])


def queue(s: Settings, places: Longs, labels: Longs) -> Picture:
    people = Dots("customers", places[0], 0, 22, 0.42, colour=labels)
    tags = hoppers(places, NAMES, INK, id="tags")
    tags.radius = 13
    tags.hollow = 1
    tags.drag = Swap("times")
    layers = [possible_links([s.timed.prior.link_probabilities()], MUTED), people, tags]
    hint = "Drag a name onto another customer"
    return Picture("queue", "Possible links", layers, (0.4, 4.6), (-0.75, 1), hint=hint)


def script(s: Settings) -> str:
    return s.timed.script(f"""order = np.array({s.order.tolist()})  # customer order[i] takes the i-th name
labels = ddcrp.exact(prior).labels
results = pd.DataFrame(labels, columns=[f"table_of_{{name}}" for name in "ABCD"])
for name, model in (("crp", crp), ("ddcrp", prior)):
    renamed = ddcrp.Prior(ddcrp.distances.Time(order + 1), model.decay, model.alpha)
    results[f"{{name}}_before"] = ddcrp.exact(model).probabilities
    results[f"{{name}}_after"] = ddcrp.exact(renamed).probability(labels[:, order])""")
