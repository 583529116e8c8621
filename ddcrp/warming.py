"""Compiling ahead of need."""

import numpy as np

import ddcrp
from ddcrp import likelihoods
from ddcrp.decays import Exponential, Window
from ddcrp.distances import Time


def warm_up() -> None:
    """Compile the kernels, or load them from the disk cache, by using each once.

    The first fit then starts at once. Any thread may call it.
    """
    x = np.array([[0, 1], [1, 1], [1, 0], [0, 0], [1, 0], [0, 1]])
    one_way, two_way = (ddcrp.Prior(Time(range(len(x)), way), Exponential(2.0), 1.0) for way in (True, False))
    known = likelihoods.GaussianKnownVariance(1.0)
    next(ddcrp.gibbs_steps(one_way, known, x))
    for prior in one_way, two_way:
        repr(ddcrp.gibbs(prior, known, x, draws=20, warmup=0, learn_decay=True, seed=0, progress=False))
    ddcrp.gibbs(ddcrp.Regions(two_way), known, x, draws=1, warmup=0, seed=0, progress=False)
    ddcrp.variational(one_way, known, x, max_iter=2, seed=0).coclustering()
    for columns in 1, 2, 4, 5:
        ddcrp.exact(one_way, likelihoods.Gaussian(), np.resize(x, (len(x), columns)))
    for family in (
        likelihoods.Poisson,
        likelihoods.Multinomial,
        likelihoods.DiagonalGaussian,
        likelihoods.Bernoulli,
        likelihoods.NegativeBinomial,
        likelihoods.Categorical,
        likelihoods.Regression,
    ):
        ddcrp.exact(one_way, family(), x)
    runs = ddcrp.Prior(Time(range(2 * len(x))), Window(2), 1.0)
    repr(ddcrp.exact(runs, known, np.tile(x, (2, 1))))
