"""Each family's log marginal of one table's rows, as a sum of SciPy's predictive densities.

Every function takes ``rows`` of shape (n,) or (n, D) in the data's own units, includes every
normalising constant, and skips what is NaN. Fix the prior with ``functools.partial``.
"""

import functools

import numpy as np
from scipy import stats


def _matrix(rows):
    rows = np.asarray(rows, dtype=float)
    return rows[:, None] if rows.ndim == 1 else rows


def _observed_rows(rows):
    rows = _matrix(rows)
    return rows[~np.isnan(rows).any(axis=1)]


def _columns(rows, *parameters):
    """Each column's observed cells, with that column's value of each parameter."""
    rows = _matrix(rows)
    parameters = [np.broadcast_to(parameter, rows.shape[1]) for parameter in parameters]
    for column, *values in zip(rows.T, *parameters, strict=True):
        yield column[~np.isnan(column)], *values


def gaussian(rows, mean, kappa, dof, scale):
    """Unknown mean and covariance, with a normal-inverse-Wishart prior."""
    mean, scale, total = np.atleast_1d(mean), np.atleast_2d(scale), 0.0
    for row in _observed_rows(rows):
        df = dof - len(row) + 1
        total += stats.multivariate_t(mean, scale * (kappa + 1) / (kappa * df), df).logpdf(row)
        scale = scale + kappa / (kappa + 1) * np.outer(row - mean, row - mean)
        mean = (kappa * mean + row) / (kappa + 1)
        kappa, dof = kappa + 1, dof + 1
    return float(total)


def default_gaussian(x):
    """``gaussian`` with the default prior for the whole data ``x``, moved to the data's units."""
    x = _observed_rows(x)
    scale = 0.5 * np.diag(x.var(axis=0))
    return functools.partial(gaussian, mean=x.mean(axis=0), kappa=0.1, dof=x.shape[1] + 2, scale=scale)


def diagonal_gaussian(rows, mean, kappa, dof, scale):
    """A one-column ``gaussian`` for each column; ``mean`` and ``scale`` may differ by column."""
    return sum(
        gaussian(cells, centre, kappa, dof, size) for cells, centre, size in _columns(rows, mean, scale)
    )


def known_variance(rows, sd, prior_mean=0.0, prior_sd=1.0):
    """Independent columns with an unknown mean each."""
    total = 0.0
    for cells, noise, mean, spread in _columns(rows, sd, prior_mean, prior_sd):
        for cell in cells:
            total += stats.norm.logpdf(cell, mean, np.hypot(noise, spread))
            gain = spread**2 / (spread**2 + noise**2)
            mean, spread = mean + gain * (cell - mean), noise * np.sqrt(gain)
    return float(total)


def poisson(rows, shape=1.0, rate=1.0):
    """Independent columns of counts, with a gamma prior on each rate."""
    total = 0.0
    for cells, events, exposure in _columns(rows, shape, rate):
        for cell in cells:
            total += stats.nbinom.logpmf(cell, events, exposure / (exposure + 1))
            events, exposure = events + cell, exposure + 1
    return float(total)


def multinomial(rows, concentration=0.5):
    """Rows of word counts, with a symmetric Dirichlet prior."""
    rows = _observed_rows(rows)
    counts, total = np.full(rows.shape[1], float(concentration)), 0.0
    for row in rows[rows.sum(axis=1) > 0]:
        total += stats.dirichlet_multinomial.logpmf(row, counts, row.sum())
        counts = counts + row
    return float(total)


def bernoulli(rows, a=1.0, b=1.0):
    """Independent yes/no columns, with a beta prior on each."""
    total = 0.0
    for cells, yes, no in _columns(rows, a, b):
        for cell in cells:
            total += stats.bernoulli.logpmf(cell, yes / (yes + no))
            yes, no = yes + cell, no + 1 - cell
    return float(total)


def regression(values, design, covariance, noise, dof=3.0, kappa=0.2):
    """One standardised column, whose noise has this covariance over σ²: a multivariate t."""
    if not len(values):
        return 0.0
    shape = noise**2 * covariance + design @ design.T / kappa
    return float(stats.multivariate_t(np.zeros(len(values)), shape, dof).logpdf(values))


def negative_binomial(rows, size, mean, exposure=1.0):
    """Independent columns of over-dispersed counts, integrated over the beta prior by quadrature."""
    rows, total = _matrix(rows), 0.0
    exposure = np.broadcast_to(exposure, len(rows))
    nodes, widths = np.polynomial.legendre.leggauss(400)
    p = (nodes + 1) / 2
    for cells, r, centre in zip(rows.T, *np.broadcast_arrays(size, mean), strict=True):
        seen = ~np.isnan(cells)
        chances = stats.nbinom.pmf(cells[seen, None], r * exposure[seen, None], p).prod(axis=0)
        total += np.log(widths / 2 @ (chances * stats.beta.pdf(p, 1 + r / centre, 1)))
    return float(total)


def categorical(rows, categories, concentration=0.5):
    """Independent columns of codes, by Pólya's urn."""
    total = 0.0
    for (cells,) in _columns(rows):
        urn = dict.fromkeys(categories, concentration)
        for cell in cells:
            total += np.log(urn[cell] / sum(urn.values()))
            urn[cell] += 1
    return float(total)
