"""The scene's prediction: what a very narrow decay does to the size of the change."""

from functools import cache

import ddcrp
from explorer.scenes.exchangeability.settings import Settings
from explorer.scenes.shared.timed_prior import TimedPrior
from explorer.session.links import link_to
from explorer.view import Question
from explorer.view.chances import chance


@cache
def question() -> Question:
    prior = TimedPrior((1, 2, 3, 4), ddcrp.decays.Exponential(1.0), 1.0).prior
    usual, narrow = ddcrp.exchangeability.total_variation_curve(prior, [0, 2, 1, 3], [1.0, 0.1])
    return Question(
        "Narrow the decay's scale from 1 to 0.1. Does swapping B and C cause more total variation, or less?",
        ["More", "As much", "Less"],
        answer=0 if narrow > usual else 1 if narrow == usual else 2,
        why=f"The total variation falls from {chance(usual)} to {chance(narrow)}: nearly everyone sits "
        "alone, in any order.",
        show=link_to("exchangeability", Settings(tab="size", scale=0.1)),
    )
