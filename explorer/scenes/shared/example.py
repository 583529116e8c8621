"""Customers at times 0, 1, 2, …, each with one value: its table's mean plus unit noise."""

from dataclasses import dataclass

import numpy as np

import ddcrp
from ddcrp.decays import Constant, Exponential
from explorer.scenes.shared.scripts import program
from explorer.scenes.shared.timed_prior import TimedPrior


@dataclass(frozen=True)
class Example:
    """Weights are exp(−gap / `scale`), or the CRP's if there is no scale. Means are N(0, `spread`²)."""

    values: tuple[float, ...]
    alpha: float
    scale: float | None = None
    sequential: bool = True
    spread: float = 3.0

    @property
    def n(self) -> int:
        return len(self.values)

    @property
    def timed(self) -> TimedPrior:
        decay = Constant() if self.scale is None else Exponential(self.scale)
        return TimedPrior(tuple(range(self.n)), decay, self.alpha, self.sequential)

    @property
    def prior(self) -> ddcrp.Prior:
        return self.timed.prior

    @property
    def model(self) -> tuple[ddcrp.Prior, ddcrp.likelihoods.Likelihood, np.ndarray]:
        """The first three arguments of every method."""
        likelihood = ddcrp.likelihoods.GaussianKnownVariance(1.0, prior_sd=self.spread)
        return self.prior, likelihood, np.array(self.values)

    def script(self, body: str) -> str:
        """A program that defines `prior`, `likelihood` and `x`, runs `body`, and prints its `results`."""
        return program(f"""x = {list(self.values)}
prior = {self.timed.code}
likelihood = ddcrp.likelihoods.GaussianKnownVariance(1.0, prior_sd={self.spread})

{body}""")
