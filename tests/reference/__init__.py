"""Slow, plain answers to test the library against. Nothing here imports ``ddcrp``.

``links`` enumerates every link vector of a dense weight matrix, and ``marginals`` scores one table's
rows with SciPy's densities. Together they give an exact posterior::

    weights = links.time_weights(range(5), lambda d: np.exp(-d / 2))
    law, log_evidence = links.posterior(weights, 0.5, x, marginals.poisson)
    links.total_variation(law, links.frequencies(fit.labels))
"""
