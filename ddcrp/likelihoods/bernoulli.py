"""Independent yes/no columns."""

from dataclasses import dataclass

import numpy as np
from scipy.special import digamma

from ddcrp._runtime import checks
from ddcrp.arrays import Flags, Floats
from ddcrp.likelihoods.base import Likelihood
from ddcrp.likelihoods.memo import log_rising, rising_memos
from ddcrp.likelihoods.seating import Fitted, Replicate, Seating, beta_interval


@dataclass(frozen=True)
class Bernoulli(Likelihood):
    """Yes/no columns: ``x ~ Bernoulli(p)``, with ``p ~ Beta(a, b)`` for each table and column.

    Parameters
    ----------
    a, b : float
        The prior's counts of yes and of no.
    """

    a: float = 1.0
    b: float = 1.0

    takes = "0 or 1"
    takes_missing_cells = True

    def __post_init__(self) -> None:
        checks.field(self, "a")
        checks.field(self, "b")

    def accepts(self, values: Floats) -> Flags:
        return (values == 0) | (values == 1)

    def parameters(self, x: Floats) -> Floats:
        return rising_memos(len(x), self.a, self.b, self.a + self.b)

    def statistics(self, x: Floats) -> Floats:
        return np.hstack((x, 1 - x))

    @staticmethod
    def log_marginal(statistics: Floats, parameters: Floats) -> float:
        d = len(statistics) // 2
        total = 0.0
        for column in range(d):
            yes = statistics[column]
            no = statistics[d + column]
            total += log_rising(parameters, 0, yes) + log_rising(parameters, 1, no)
            total -= log_rising(parameters, 2, yes + no)
        return total

    def expected_natural(self, statistics: Floats, parameters: Floats) -> Floats:
        yes, no = np.hsplit(statistics, 2)
        both = digamma(self.a + self.b + yes + no)
        return np.hstack((digamma(self.a + yes) - both, digamma(self.b + no) - both))

    def fitted(self, seating: Seating, tail: float) -> Fitted:
        yes, no = np.hsplit(seating.statistics, 2)
        return beta_interval(self.a + yes, self.b + no, tail).at(seating.labels)

    def replicate(self, seating: Seating, rng: np.random.Generator) -> Replicate:
        yes, no = np.hsplit(seating.statistics, 2)
        p = rng.beta(self.a + yes, self.b + no)[seating.labels]
        return Replicate(rng.binomial(1, p).astype(float), p, np.sqrt(p * (1 - p)))
