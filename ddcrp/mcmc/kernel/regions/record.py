"""Writing down what a draw has beyond its links."""

import numpy as np

from ddcrp._runtime.jit import helper
from ddcrp._runtime.structs import Struct, struct
from ddcrp.arrays import Floats, Ints, Longs
from ddcrp.mcmc.kernel.chain import Chain
from ddcrp.mcmc.kernel.chance import NONE
from ddcrp.mcmc.kernel.record import TRACES
from ddcrp.mcmc.kernel.regions.dishes import Dishes, log_dishes_probability
from ddcrp.mcmc.kernel.tables import SLACK

#: What `record` calls tables are regions here, so its traces are renamed. Two more follow them.
REGION_TRACES = ("log_joint", "n_regions", "largest_region", *TRACES[3:], "n_tables", "log_gamma")


@struct
class Numbering(Struct):
    # The kernel's customer for each of the caller's rows.
    rank: Longs
    # Each region's number by first appearance among those rows.
    numbers: Longs

    def __init__(self, rank: Longs) -> None:
        self.rank = rank
        self.numbers = np.full(len(rank) + SLACK, NONE)


@helper
def record_regions(chain: Chain, dishes: Dishes, numbering: Numbering, labels: Ints, traces: Floats) -> None:
    """Fill ``labels`` in the caller's rows, and complete the ``traces`` that `record` began."""
    for region in range(chain.tables.end):
        numbering.numbers[region] = NONE
    seen = 0
    for row in range(chain.n):
        region = chain.tables.labels[numbering.rank[row]]
        if numbering.numbers[region] == NONE:
            numbering.numbers[region] = seen
            seen += 1
        labels[row] = numbering.numbers[region]
    traces[0] += log_dishes_probability(chain, dishes, dishes.log_gamma)
    traces[-2] = dishes.n_tables
    traces[-1] = dishes.log_gamma
