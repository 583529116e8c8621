"""The settings that the scene's four tabs share, and the permutation that they describe."""

from functools import lru_cache

import numpy as np

import ddcrp
from ddcrp.arrays import Longs
from explorer.scenes.shared.decays import DECAYS, Family
from explorer.scenes.shared.prior_controls import (
    ALONE_TO_CRP,
    FOLDED_DECAY,
    alpha_slider,
    decay_menu,
    parameter_slider,
)
from explorer.scenes.shared.timed_prior import TimedPrior
from explorer.view import Timeline
from explorer.view.controls import Button, Control, Inline
from explorer.view.settings import Choice, Integer, Numbers, SceneSettings, Seed

NARROWEST = 0.05
WIDEST = 200
TWO_PAIRS = 3  # The row of (AB, CD) in a law of four customers.
TABLES = 3


class Times(Numbers):
    """A permutation of four customers or of `n`. It is kept while a tab shows the other number."""

    def __init__(self) -> None:
        super().__init__("Times", first_times, 1, ddcrp.exchangeability.MAX_SEARCH)
        self.details["sizes"] = lambda s: (4, s.n)

    def check(self, value: object) -> tuple[float, ...]:
        times = super().check(value)
        if len(times) not in self.details["sizes"]:
            raise ValueError("it has the wrong number of values")
        if sorted(times) != list(range(1, len(times) + 1)):
            raise ValueError("it must give each time to one customer")
        return times


class TableNumbers(Numbers):
    def check(self, value: object) -> tuple[float, ...]:
        tables = super().check(value)
        if not all(table.is_integer() for table in tables):
            raise ValueError("it must be whole numbers")
        return tables


def customer_count(s: "Settings") -> int:
    return s.n if s.tab == "size" else 4


def searched_family(s: "Settings") -> Family:
    return DECAYS[s.decay if s.searched_decay == "current" else s.searched_decay]


def first_times(s: "Settings") -> Longs:
    """The times before any dragging: the worst order, a shuffle, or the middle two swapped."""
    n = customer_count(s)
    if s.searched:
        scale, alpha = s.searched
        return 1 + worst(TimedPrior(tuple(range(1, n + 1)), searched_family(s).make(scale), alpha)).order
    order = np.arange(n)
    if s.shuffle:
        rng = np.random.default_rng(s.shuffle)
        while n > 1 and (order == np.arange(n)).all():
            order = rng.permutation(n)
    elif n > 1:
        order[[n // 2 - 1, n // 2]] = n // 2, n // 2 - 1
    return 1 + order


def first_seating(s: "Settings") -> Longs:
    customers = np.arange(s.crowd)
    return customers * min(TABLES, s.crowd) // s.crowd if s.pattern == "neighbours" else customers % TABLES


class Settings(SceneSettings):
    tab = Choice(
        "View",
        "trade",
        {
            "trade": "Trade times",
            "size": "How big is the change?",
            "many": "More customers",
            "rename": "Rename",
        },
    )
    decay = decay_menu("exponential", ALONE_TO_CRP, resets=["scale"])
    scale = parameter_slider(lambda s: 1.5 if s.decay == "window" else 1.0, NARROWEST, WIDEST)
    alpha = alpha_slider(1.0)
    partition = Integer("Partition", TWO_PAIRS, 0, 14)
    n = Integer("Customers", 4, 1, ddcrp.exchangeability.MAX_SEARCH, resets=["times"])
    shuffle = Seed("Shuffle", resets=["times", "searched", "searched_decay"])
    # The scale, α and decay of the last search, so that its permutation holds still while they change.
    searched = Numbers("Search", [], 0.01, WIDEST, width=2, most=1)
    searched_decay = Choice("Search's decay", "current", {word: word for word in ("current", *ALONE_TO_CRP)})
    times = Times()
    crowd = Integer("Customers", 12, 1, 300, log=True, resets=["seating"])
    pattern = Choice(
        "Who sits together",
        "neighbours",
        {"neighbours": "Neighbours", "apart": "Every third"},
        resets=["seating"],
    )
    seating = TableNumbers("Tables", first_seating, 0, TABLES - 1, count=lambda s: s.crowd)

    @property
    def timed(self) -> TimedPrior:
        """The customers before they trade."""
        n = self.crowd if self.tab == "many" else customer_count(self)
        return TimedPrior(tuple(range(1, n + 1)), DECAYS[self.decay].make(self.scale), self.alpha)

    @property
    def new_times(self) -> Longs:
        """Each customer's time after the trade."""
        return (
            np.array(self.times, dtype=np.int64)
            if len(self.times) == customer_count(self)
            else first_times(self)
        )

    @property
    def order(self) -> Longs:
        """Customer i takes the time that customer `order[i]` had."""
        return self.new_times - 1

    @property
    def nobody_moves(self) -> bool:
        return bool((self.order == np.arange(len(self.order))).all())

    @property
    def at_worst(self) -> bool:
        searched_here = (
            self.searched == (self.scale, self.alpha) and searched_family(self) is DECAYS[self.decay]
        )
        return searched_here and np.array_equal(self.order, worst(self.timed).order)


@lru_cache(maxsize=256)
def worst(timed: TimedPrior) -> ddcrp.exchangeability.Violation:
    return ddcrp.exchangeability.worst_permutation(timed.prior)


def order_controls(s: Settings) -> list[Control]:
    unmoved = list(range(1, len(s.order) + 1))
    search = {**next_shuffle(s), "searched": [s.scale, s.alpha], "searched_decay": s.decay}
    return [
        Inline(["shuffle", Button("Put them back", {"times": unmoved}, disabled=s.nobody_moves)]),
        Button("Find the permutation that changes\u00a0it\u00a0most", search, disabled=s.at_worst),
    ]


def decay_controls() -> list[Control]:
    return ["scale", FOLDED_DECAY]


def next_shuffle(s: Settings) -> dict[str, int]:
    """A change that also plays the permutation from its start."""
    return {"shuffle": (s.shuffle + 1) % (s.fixed["shuffle"].details["high"] + 1)}


def before_and_after(s: Settings) -> Timeline:
    """Three frames: before, with the movers ringed, and after."""
    return Timeline(3, [0, 0.9, 1.9], ["Before", "Before", "After"], key=(s.tab, s.shuffle))
