"""The exact prior of the regions, with the tables summed out.

Given T tables, the CRP gives regions that hold ``t_1, t_2, …`` of them the probability

    Π_k γ (t_k − 1)!  /  (γ (γ + 1) … (γ + T − 1))

The numerator has a factor for each region, but the denominator depends on all of them through T. So each
region's weight is kept apart for each number of tables, and those are convolved.
"""

import numpy as np
from scipy.special import gammaln

from ddcrp.arrays import Floats
from ddcrp.enumeration.listing import table_sets


def log_region_probabilities(log_tables: Floats, gamma: float) -> Floats:
    """The log probability of each partition into regions, from that of each set being one table."""
    n = len(log_tables).bit_length() - 1
    log_regions = _split_into_tables(log_tables, n)
    log_regions[:, 1:] += np.log(gamma) + gammaln(np.arange(1, n + 1))
    # Row p and column T hold the log weight of partition p's regions so far, with T tables among them.
    first, *others = table_sets(n)
    by_count = log_regions[first]
    for regions in others:
        before = by_count
        by_count = np.where(regions[:, None] == 0, before, -np.inf)
        for count in range(1, n + 1):
            rows = np.flatnonzero(log_regions[regions, count] > -np.inf)
            terms = before[rows, :-count] + log_regions[regions[rows], count][:, None]
            by_count[rows, count:] = np.logaddexp(by_count[rows, count:], terms)
    log_rising = np.cumsum(np.log(gamma + np.arange(n)))
    return np.logaddexp.reduce(by_count[:, 1:] - log_rising, axis=1)


def _split_into_tables(log_tables: Floats, n: int) -> Floats:
    """``(2**n, n + 1)``: the log probability that each set's links make it exactly so many tables."""
    logs = np.full((len(log_tables), n + 1), -np.inf)
    logs[0, 0] = 0.0
    sets = np.arange(len(log_tables))
    for whole in sets[1:]:
        # Choose the table that holds the set's lowest member, and split the rest.
        lowest = whole & -whole
        tables = sets[(sets & whole == sets) & (sets & lowest != 0)]
        logs[whole, 1:] = np.logaddexp.reduce(log_tables[tables, None] + logs[whole ^ tables, :-1])
    return logs
