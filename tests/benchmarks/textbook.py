"""The sampler as the paper describes it, in plain NumPy, for 2-D Gaussian data. It is the yardstick."""

import numpy as np
from scipy import sparse, special
from scipy.sparse import csgraph

KAPPA, DOF = 0.1, 4.0


def _log_marginal(rows):
    """Normal-inverse-Wishart, with mean 0 and the identity for scale."""
    (n, d), total = rows.shape, rows.sum(axis=0)
    scale = np.eye(d) + rows.T @ rows - np.outer(total, total) / (KAPPA + n)
    halves = (DOF - np.arange(d)) / 2
    gammas = np.sum(special.gammaln(halves + n / 2) - special.gammaln(halves))
    sizes = d / 2 * (np.log(KAPPA / (KAPPA + n)) - n * np.log(np.pi))
    return gammas + sizes - (DOF + n) / 2 * np.log(np.linalg.det(scale))


def update(links, i, weights, x, rng):
    """Redraw the link of ``i``. ``weights`` is its row, with α for itself."""
    n, links[i] = len(links), i
    graph = sparse.csr_array((np.ones(n), links, np.arange(n + 1)), shape=(n, n))
    count, labels = csgraph.connected_components(graph, connection="weak")
    piece, gains = x[labels == labels[i]], np.zeros(count)
    own, reached = _log_marginal(piece), weights > 0
    for table in set(labels[reached]) - {labels[i]}:
        rows = x[labels == table]
        gains[table] = _log_marginal(np.vstack([rows, piece])) - _log_marginal(rows) - own
    odds = weights * np.exp(gains - gains.max())[labels]
    links[i] = rng.choice(n, p=odds / odds.sum())
