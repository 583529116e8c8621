"""A sequential prior with its links summed out.

A table's weight is then α times, for each customer but the first, its weight on the earlier ones there.
"""

import math

from ddcrp._runtime.jit import helper
from ddcrp.arrays import Longs
from ddcrp.mcmc.kernel.chance import NONE
from ddcrp.mcmc.kernel.links.rows import weight_on_own_table
from ddcrp.mcmc.kernel.tables import Tables
from ddcrp.mcmc.kernel.weights import Weights, fade, log_fade, multiply


@helper
def log_table_weight(tables: Tables, weights: Weights, first: int, successors: Longs) -> float:
    """The log weight of the table whose customers run from ``first`` through ``successors``."""
    product = 1.0
    logs = weights.log_alpha
    pull = 1.0
    latest = first
    i = successors[first]
    while i != NONE:
        if weights.running:
            product, logs = multiply(product, logs + log_fade(weights.fading, i, latest), pull)
            pull = 1 + pull * fade(weights.fading, i, latest)
        else:
            mass, offset = weight_on_own_table(tables, weights, i)
            product, logs = multiply(product, logs + offset, mass)
        latest = i
        i = successors[i]
    return logs + math.log(product)
