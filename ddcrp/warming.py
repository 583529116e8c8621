"""Compiling ahead of need."""

import ddcrp


def warm_up() -> None:
    """Compile the kernels, or load them from the disk cache, by using each once. Safe on a background thread."""
    families = ddcrp.likelihoods
    x = [[0, 1], [1, 1], [1, 0], [0, 0], [1, 0], [0, 1]]
    prior = ddcrp.Prior(ddcrp.distances.Time(range(len(x))), ddcrp.decays.Exponential(2.0), 1.0)
    known = families.GaussianKnownVariance(1.0)
    ddcrp.gibbs(prior, known, x, draws=1, warmup=0, moves="links", progress=False)
    repr(
        ddcrp.gibbs(
            prior, families.Gaussian(), x, draws=20, warmup=0, learn_decay=True, seed=0, progress=False
        )
    )
    ddcrp.variational(prior, known, x, max_iter=2, seed=0).coclustering()
    next(ddcrp.gibbs_steps(prior, known, x))
    for width in 1, 4:
        families.Gaussian().bind([[0.0] * width]).log_marginal([0.0] * ((width + 1) * (width + 2) // 2))
    for family in families.Poisson, families.Multinomial, families.DiagonalGaussian, families.Bernoulli:
        ddcrp.exact(prior, family(), x)
