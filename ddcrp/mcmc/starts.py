"""Where the chains of a run start, and their random numbers."""

from typing import Any

import numpy as np

from ddcrp import partitions
from ddcrp._runtime import checks
from ddcrp.arrays import Ints
from ddcrp.prior import Prior

_MAX_RAISES = 40


def streams(rng: np.random.Generator, chains: int) -> list[np.random.Generator]:
    """A generator for each chain. The first is the same however many there are."""
    return [np.random.Generator(np.random.SFC64(key)) for key in rng.integers(2**63, size=chains)]


def starting_links(prior: Prior, chains: int, given: Any, rng: np.random.Generator) -> Ints:
    """Unless ``given``: singletons, then draws of the prior with α raised until their partitions differ."""
    if given is not None:
        if prior.log_prob(checks.links("start", given, prior.n)) == -np.inf:
            raise ValueError("start has a link that the prior does not allow")
        return np.tile(np.asarray(given, dtype=np.int32), (chains, 1))
    starts = np.tile(np.arange(prior.n, dtype=np.int32), (chains, 1))
    seen = {starts[0].tobytes()}
    for start in starts[1:]:
        alpha = prior.alpha
        for _ in range(_MAX_RAISES):
            start[:] = prior.replace(alpha=alpha).sample(1, rng).links[0]
            labels = partitions.tables(start)
            if labels.tobytes() not in seen:
                break
            # Too many tables are as alike as too few, so come back down from singletons.
            alpha = alpha / 3 if labels[-1] == prior.n - 1 else min(max(4 * alpha, 1e-3), 1e100)
        seen.add(labels.tobytes())
    return starts
