"""The CRP over tables: how many tables each region has, and γ."""

import math
from collections.abc import Callable

import numpy as np

from ddcrp._runtime.jit import helper, inlined, stage
from ddcrp._runtime.structs import Struct, struct
from ddcrp.arrays import Longs
from ddcrp.mcmc.kernel.chain import Chain
from ddcrp.mcmc.kernel.chance import NONE, Candidates, uniform
from ddcrp.mcmc.kernel.tables import SLACK

_GAMMA_STEPS = 3
_LARGEST_LOG = 100.0
# Marks a customer on the path that is being followed.
_ON_PATH = -2


@struct
class Dishes(Struct):
    log_gamma: float
    learns_gamma: bool
    # A hyperprior that the caller gave is worked out in Python. The default is exponential, with mean 1.
    has_gamma_density: bool
    gamma_density: Callable[[float], float]

    # The number of tables in all, and in each region.
    n_tables: int
    counts: Longs
    # The regions that a piece may join as a table of its own.
    candidates: Candidates

    # As of the last `list_tables`: each customer's table, each table's first customer, and the next there.
    table_of: Longs
    firsts: Longs
    successors: Longs

    def __init__(self, n: int, gamma: float) -> None:
        self.log_gamma = math.log(gamma)
        self.counts = np.zeros(n + SLACK, dtype=np.int64)
        self.candidates = Candidates(n + SLACK)
        self.table_of = np.full(n, NONE)
        self.firsts = np.full(n, NONE)
        self.successors = np.full(n, NONE)


@stage
def list_tables(chain: Chain, dishes: Dishes) -> None:
    """Find the tables from the links, and count those of each region."""
    targets = chain.links.targets
    table_of = dishes.table_of
    for i in range(chain.n):
        table_of[i] = NONE
    for region in range(len(dishes.counts)):
        dishes.counts[region] = 0
    dishes.n_tables = 0
    for start in range(chain.n):
        # Follow the links until they reach a known table, or close the cycle of a new one.
        i = start
        while table_of[i] == NONE:
            table_of[i] = _ON_PATH
            i = targets[i]
        table = table_of[i]
        if table == _ON_PATH:
            table = dishes.n_tables
            dishes.n_tables += 1
            dishes.counts[chain.tables.labels[i]] += 1
            dishes.firsts[table] = NONE
        i = start
        while table_of[i] == _ON_PATH:
            table_of[i] = table
            dishes.successors[i] = dishes.firsts[table]
            dishes.firsts[table] = i
            i = targets[i]


@helper
def log_dishes_probability(chain: Chain, dishes: Dishes, log_gamma: float) -> float:
    """The CRP's log probability of the regions, given the tables."""
    gamma = math.exp(log_gamma)
    total = chain.tables.count * log_gamma
    for earlier in range(dishes.n_tables):
        total -= math.log(gamma + earlier)
    for region in range(chain.tables.end):
        if dishes.counts[region] > 0:
            total += math.lgamma(dishes.counts[region])
    return total


@inlined
def _log_gamma_density(chain: Chain, dishes: Dishes, log_gamma: float) -> float:
    if abs(log_gamma) > _LARGEST_LOG:
        return -math.inf
    hyperprior = (
        dishes.gamma_density(log_gamma) if dishes.has_gamma_density else log_gamma - math.exp(log_gamma)
    )
    return hyperprior + log_dishes_probability(chain, dishes, log_gamma)


@stage
def learn_gamma(chain: Chain, dishes: Dishes) -> None:
    """Metropolis steps in log γ, of about the width that so many regions leave it."""
    if not dishes.learns_gamma:
        return
    width = 6 / math.sqrt(chain.tables.count)
    density = _log_gamma_density(chain, dishes, dishes.log_gamma)
    for _ in range(_GAMMA_STEPS):
        log_gamma = dishes.log_gamma + width * (uniform(chain.random) - 0.5)
        trial_density = _log_gamma_density(chain, dishes, log_gamma)
        if math.log(uniform(chain.random)) < trial_density - density:
            dishes.log_gamma = log_gamma
            density = trial_density
