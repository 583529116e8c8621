"""A sweep of single links, against `ddcrp.textbook`, which starts from the same settled state."""

import numpy as np

import ddcrp
from ddcrp import textbook
from ddcrp.decays import Exponential, Window
from ddcrp.distances import Time
from ddcrp.likelihoods import Gaussian
from tests.benchmarks.measure import cost

LIKELIHOOD = Gaussian(mean=0, kappa=0.1, dof=4.0, scale=np.eye(2))
_UPDATES = 100


def five_segments(n, rng):
    return rng.normal(0, 5, (5, 2))[np.arange(n) * 5 // n] + rng.normal(size=(n, 2))


def _textbook_seconds(prior, x, links, rng):
    """A sweep's time, from the updates of evenly spread customers."""
    data = LIKELIHOOD.bind(x)
    customers = np.linspace(0, prior.n - 1, _UPDATES).astype(int)
    spent = cost(lambda: [textbook.gibbs_step(prior, data, links, i, rng) for i in customers])
    return spent.cpu_seconds * prior.n / _UPDATES


def run():
    rng = np.random.default_rng(0)
    ddcrp.gibbs(ddcrp.Prior.crp(5, 1), LIKELIHOOD, five_segments(5, rng), draws=1, moves="links")
    for n in 200, 1000, 5000, 100_000:
        x, sweeps = five_segments(n, rng), max(50, 2_000_000 // n)
        for decay in Window(20), Exponential(20):
            for sequential in (True, False) if n <= 5000 or decay == Window(20) else (True,):
                prior = ddcrp.Prior(Time(np.arange(n), sequential), decay, 0.1)
                options = {"draws": sweeps, "warmup": 0, "chains": 1, "moves": "links", "seed": 0}
                run = cost(ddcrp.gibbs, prior, LIKELIHOOD, x, **options, progress=False)
                ours = run.cpu_seconds / sweeps
                plain = _textbook_seconds(prior, x, run.result.links[0, -1], rng)
                yield {
                    "N": f"{n:,}",
                    "Prior": f"{type(decay).__name__}(20), {'sequential' if sequential else 'two-way'}",
                    "ddcrp (ms)": f"{1000 * ours:.3g}",
                    "Textbook (ms)": f"{1000 * plain:,.0f}",
                    "Ratio": f"{plain / ours:,.0f}×",
                }
