"""Where a variational run begins: at certain links, or at the prior (None)."""

from typing import Any

import numpy as np

import ddcrp
from ddcrp import checks, summaries
from ddcrp.arrays import Ints
from ddcrp.likelihoods.base import Likelihood
from ddcrp.prior import Prior

_WARMUP = 20
_DRAWS = 20


def starts(
    prior: Prior, likelihood: Likelihood, x: Any, start: Any, restarts: int, seed: int
) -> list[Ints | None]:
    """``restarts`` starts if ``start`` is "gibbs", and otherwise the one that it names."""
    if not isinstance(start, str):
        return [_allowed(prior, start)]
    if start == "gibbs":
        sampler = ddcrp.Sampler(prior, likelihood, x, warmup=_WARMUP, chains=restarts, seed=seed)
        sampler.advance(_WARMUP)
        batch = sampler.advance(_DRAWS)
        return [
            links[_most_typical(labels)].copy()
            for links, labels in zip(batch.links, batch.labels, strict=True)
        ]
    if start not in ("singletons", "prior"):
        raise ValueError(f"start must be 'gibbs', 'singletons', 'prior' or a link vector, not {start!r}")
    return [None if start == "prior" else np.arange(prior.n, dtype=np.int32)]


def _most_typical(labels: Ints) -> int:
    """The ascent stays close to its start, so a chain's last draw would pass on its accidents."""
    return int(np.argmin([summaries.variation_of_information(labels, draw).sum() for draw in labels]))


def _allowed(prior: Prior, start: Any) -> Ints:
    links = checks.links("start", start, prior.n)
    allowed = (links == np.arange(prior.n)) | (prior.store.log_of_links(links) > -np.inf)
    checks.every("start", links, allowed, "links that the prior allows")
    return links.astype(np.int32)
