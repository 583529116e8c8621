"""The Gibbs sampler, one link at a time, with its working shown."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from ddcrp import partitions, textbook
from ddcrp._runtime import checks
from ddcrp.arrays import Floats, Ints
from ddcrp.likelihoods import Likelihood
from ddcrp.mcmc.sampler import Sampler
from ddcrp.prior import Prior

# A run that never leaves warm-up keeps no draws.
_ENDLESS_WARMUP = 1 << 62


@dataclass(frozen=True, eq=False)
class GibbsStep:
    """One Gibbs step, as `gibbs_steps` yields it.

    Attributes
    ----------
    customer : int
        Whose link is redrawn.
    cut : int
        The customer that it linked to before.
    piece : ndarray of int
        Who still sits with the customer once that link is cut, itself included.
    weights : ndarray, shape (N,)
        The prior's weight on each candidate. The customer's own entry is α, for its self-link.
    log_ratios : ndarray, shape (N,)
        ``log m(A ∪ B) − log m(A) − log m(B)`` for the piece A and each candidate's table B. It is 0 inside A.
    probabilities : ndarray, shape (N,)
        Each candidate's probability.
    link : int
        The candidate that was drawn.
    links, labels : ndarray of int, shape (N,)
        The links and the tables after the step.
    """

    customer: int
    cut: int
    piece: np.ndarray
    weights: Floats
    log_ratios: Floats
    probabilities: Floats
    link: int
    links: Ints
    labels: Ints

    @property
    def split(self) -> bool:
        """Whether the cut split a table. Cutting a self-link, or a link on a cycle, does not."""
        return self.cut not in self.piece

    @property
    def merge(self) -> bool:
        """Whether the new link joins the piece to a table."""
        return self.link not in self.piece


def gibbs_steps(
    prior: Prior, likelihood: Likelihood, x: Any, *, start: Any = None, seed: Any = None
) -> Iterator[GibbsStep]:
    """Watch the Gibbs sampler one link at a time.

    The kernel draws the links, and `ddcrp.textbook` shows the working. From singletons, these are the
    steps of the first chain of ``gibbs(..., moves="links")`` with the same seed.

    Parameters
    ----------
    prior : Prior
    likelihood : likelihoods.Likelihood
    x : array_like, shape (N,) or (N, D)
    start : array_like of int, shape (N,), optional
        The links to start from. By default everyone sits alone.
    seed : int, optional

    Returns
    -------
    iterator of GibbsStep
        It never ends. A sweep is N steps.
    """
    checks.instance("prior", prior, Prior, "a Prior")
    options = {"warmup": _ENDLESS_WARMUP, "chains": 1, "moves": "links", "start": start, "seed": seed}
    return _steps(Sampler(prior, likelihood, x, **options))


def _steps(sampler: Sampler) -> Iterator[GibbsStep]:
    links = sampler.start[0]
    while True:
        # A sweep redraws each link once, so its result tells what happened at every step.
        swept = sampler.advance(1).links[0, 0]
        for customer in sampler.order.tolist():
            log_weights = sampler.prior.log_weight_row(customer)
            log_ratios = textbook.log_ratios(sampler.bound, links, customer)
            after = links.copy()
            after[customer] = swept[customer]
            yield GibbsStep(
                customer=customer,
                cut=int(links[customer]),
                piece=textbook.piece(links, customer),
                weights=np.exp(log_weights),
                log_ratios=log_ratios,
                probabilities=softmax(log_weights + log_ratios),
                link=int(after[customer]),
                links=after,
                labels=partitions.tables(after),
            )
            links = after
