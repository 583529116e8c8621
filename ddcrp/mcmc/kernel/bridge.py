"""Moving the decay's parameter together with the links, for priors with cycles.

Given N links the parameter can barely move: a window cannot shrink past its longest link. So a new value is
brought in one customer at a time, each drawing its link again, and the whole sweep is accepted or undone.
Each link is summed out as it changes, so only what the data have to say counts against the new value.
"""

import math

from ddcrp._runtime.pointers import call
from ddcrp.mcmc.kernel.draw import log_odds_of_all
from ddcrp.mcmc.kernel.reweigh import (
    adapt_step,
    log_hyperprior,
    log_normaliser,
    propose_decay,
    swap_weights,
    switch_decay,
)
from ddcrp.mcmc.kernel.state import State, uniform
from ddcrp.mcmc.kernel.tables import empty_tables

_KIND = 2


def cross(s: State, i: int) -> float:
    """After a cut, note how much likelier the state is under the new weights of ``i``, whatever its link."""
    for sign in 1.0, -1.0:
        s.log_bridge += sign * log_odds_of_all(s, i)
        swap_weights(s)
    return 0.0


def bridge(s: State) -> float:
    """An ordinary sweep must follow, which repairs the tables after an undo."""
    before, accepted = s.log_decay, False
    s.log_bridge = log_normaliser(s, s.log_alpha) - log_hyperprior(s)
    if propose_decay(s, _KIND):
        for i in range(s.n):
            s.sides[i], s.proposed[i] = s.links[i], s.labels[i]
        # The way back takes the customers in the opposite order, so each order must be as likely.
        lazy, backwards = s.lazy, uniform(s) < 0.5
        s.lazy, s.bridging, s.after_cut = False, True, s.cross
        for k in range(s.n):
            i = s.n - 1 - k if backwards else k
            call(s.update, s, i, i + 1)
        s.lazy, s.bridging, s.after_cut = lazy, False, 0
        accepted = math.log(uniform(s)) < s.log_bridge + log_hyperprior(s) - log_normaliser(s, s.log_alpha)
        if not accepted:
            switch_decay(s, before)
            empty_tables(s)
            for i in range(s.n):
                s.links[i], s.labels[i] = s.sides[i], s.proposed[i]
            s.undone = True
    adapt_step(s, _KIND, accepted)
    return 0.0
