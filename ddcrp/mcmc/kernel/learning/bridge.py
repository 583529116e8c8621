"""Moving the decay's parameter together with the links, for priors with cycles.

Given N links the parameter can barely move: a window cannot shrink past its longest link. So a new value is
brought in one customer at a time, each drawing its link again, and the whole sweep is accepted or undone.
Each link is summed out as it changes, so only what the data have to say counts against the new value.
"""

import math

from ddcrp._runtime.jit import stage
from ddcrp.mcmc.kernel.chain import Chain
from ddcrp.mcmc.kernel.chance import uniform
from ddcrp.mcmc.kernel.learning.trial import (
    WITH_LINKS,
    Learning,
    adopt_trial,
    log_decay_hyperprior,
    propose_decay,
    restore_links,
    save_links,
    tune_step,
)
from ddcrp.mcmc.kernel.links.cycles import CycleSweep, cut, rebuild, relink
from ddcrp.mcmc.kernel.links.draw import log_total_odds
from ddcrp.mcmc.kernel.weights import log_normaliser


@stage
def cross_bridge(chain: Chain, sweep: CycleSweep, learning: Learning) -> None:
    """It must follow a sweep."""
    if learning.joint_tries == 0 or uniform(chain.random) >= learning.joint_tries:
        return
    present = chain.weights
    trial = learning.trial
    accepted = False
    if propose_decay(chain, learning, WITH_LINKS):
        save_links(chain, learning)
        log_odds = log_decay_hyperprior(learning, trial) - log_normaliser(trial, trial.log_alpha)
        log_odds -= log_decay_hyperprior(learning, present) - log_normaliser(present, present.log_alpha)
        # The way back takes the customers in the opposite order, so each order must be as likely.
        backwards = uniform(chain.random) < 0.5
        for turn in range(chain.n):
            i = chain.n - 1 - turn if backwards else turn
            cut(chain, sweep, i, max(present.ends[i], trial.ends[i]))
            log_odds += log_total_odds(chain.tables, sweep.draw, trial, i)
            log_odds -= log_total_odds(chain.tables, sweep.draw, present, i)
            relink(chain, sweep, trial, i)
        accepted = math.log(uniform(chain.random)) < log_odds
        if accepted:
            adopt_trial(chain, learning)
        else:
            restore_links(chain, learning)
            rebuild(chain, sweep)
    tune_step(chain, learning, WITH_LINKS, accepted)
