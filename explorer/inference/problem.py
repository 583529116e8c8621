"""Customers at times 0, 1, 2, …, each with one value: its table's mean plus unit noise."""

from dataclasses import dataclass

import numpy as np

import ddcrp
from explorer.scripts import program


@dataclass(frozen=True)
class Problem:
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
    def prior(self) -> ddcrp.Prior:
        if self.scale is None:
            return ddcrp.Prior.crp(self.n, self.alpha)
        time = ddcrp.distances.Time(np.arange(self.n), sequential=self.sequential)
        return ddcrp.Prior(time, ddcrp.decays.Exponential(self.scale), self.alpha)

    @property
    def model(self) -> tuple[ddcrp.Prior, ddcrp.likelihoods.Likelihood, np.ndarray]:
        """The first three arguments of every method."""
        likelihood = ddcrp.likelihoods.GaussianKnownVariance(1.0, prior_sd=self.spread)
        return self.prior, likelihood, np.array(self.values)

    def script(self, body: str) -> str:
        """A program that defines `prior`, `likelihood` and `x`, runs `body`, and prints its `results`."""
        prior = f"prior = ddcrp.Prior.crp(len(x), alpha={self.alpha})"
        if self.scale is not None:
            prior = (
                f"time = ddcrp.distances.Time(range(len(x)), sequential={self.sequential})\n"
                f"prior = ddcrp.Prior(time, ddcrp.decays.Exponential({self.scale}), alpha={self.alpha})"
            )
        return program(f"""x = {list(self.values)}
{prior}
likelihood = ddcrp.likelihoods.GaussianKnownVariance(1.0, prior_sd={self.spread})

{body}""")
