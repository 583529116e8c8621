"""The Gibbs sampler, one link at a time, with its working shown."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ddcrp import partitions
from ddcrp._runtime import checks
from ddcrp._runtime.jit import callback
from ddcrp.arrays import Floats, Ints
from ddcrp.likelihoods import Likelihood
from ddcrp.likelihoods.base import bind
from ddcrp.mcmc.chain import starting_links, streams
from ddcrp.mcmc.kernel.record import step
from ddcrp.mcmc.kernel.sweep import report
from ddcrp.mcmc.layout import Layout
from ddcrp.prior import Prior


@dataclass(frozen=True, eq=False)
class GibbsStep:
    """``customer`` cuts its link to ``cut``, which leaves it in ``piece``, and then links to ``link``.

    The arrays are ``(N,)``. The customer's own entry is its self-link, whose weight is α.
    """

    customer: int
    cut: int
    piece: np.ndarray
    weights: Floats
    #: ``log m(A ∪ B) − log m(A) − log m(B)`` for each candidate's table B; 0 inside the piece A.
    log_ratios: Floats
    probabilities: Floats
    link: int
    #: The links and tables after the step.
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
    """Yield steps for ever, N to a sweep, from the links ``start`` (by default, singletons).

    From singletons, they are the steps of the first chain of ``gibbs(..., moves="links")`` with that seed.
    """
    checks.instance("prior", prior, Prior, "a Prior")
    rng = checks.generator(seed)
    links = starting_links(prior, 1, start, rng)[0]
    return _steps(Layout(prior, bind(likelihood, x, prior.n)), links, streams(rng, 1)[0])


def _steps(layout: Layout, links: Ints, rng: np.random.Generator) -> Iterator[GibbsStep]:
    s = layout.state(links, rng)
    s.after_cut = callback(report).address
    for turn, customer in itertools.cycle(enumerate(layout.order.tolist())):
        cut, both = int(links[customer]), np.array([links, links])
        step(s, turn)
        both[:, customer] = customer, layout.order[s.links[turn]]
        links, (apart, labels) = both[1], partitions.tables(both)
        log_weights, log_ratios = layout.prior.log_weight_row(customer), s.log_ratios[layout.rank]
        odds = np.exp(log_weights + log_ratios - np.max(log_weights + log_ratios))
        yield GibbsStep(
            customer=customer,
            cut=cut,
            piece=np.flatnonzero(apart == apart[customer]),
            weights=np.exp(log_weights),
            log_ratios=log_ratios,
            probabilities=odds / odds.sum(),
            link=int(links[customer]),
            links=links,
            labels=labels,
        )
