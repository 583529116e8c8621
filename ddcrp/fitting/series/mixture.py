"""The rival of every series model: rows in clusters that take no notice of their order."""

import numpy as np
from scipy.special import entr, gammaln, softmax

from ddcrp import likelihoods
from ddcrp.arrays import Floats
from ddcrp.fitting.series.steps import resolution
from ddcrp.likelihoods.bound import Bound
from ddcrp.likelihoods.columns import standardiser

_MOST_ROWS = 2000
_CLUSTERS = (2, 3, 4, 6, 10)
_ROUNDS = 25
_FEWEST_MEMBERS = 4


def mixture_score(x: Floats, likelihood: likelihoods.Likelihood, needs_gap: bool) -> float:
    """A lower bound on the log evidence for two or more clusters, or −inf if the rows show none.

    Gaussians will also pile up to imitate skewed or heavy-tailed noise. With ``needs_gap``, they count only
    if the rows thin out between two of them. Long data are judged on a sample, and its score is scaled up.
    """
    rng = np.random.default_rng(0)
    x = x[~np.isnan(x).all(axis=1)]
    rows = x[rng.permutation(len(x))[:_MOST_ROWS]]
    rivals = [likelihood]
    is_measured = isinstance(likelihood, likelihoods.Gaussian | likelihoods.DiagonalGaussian)
    if is_measured:
        # Undoing the rounding keeps a repeated value from passing for a cluster.
        rows = rows + rng.uniform(-0.5, 0.5, rows.shape) * [resolution(column) for column in x.T]
        rivals.append(likelihoods.Regression(noise=standardiser(rows)[1] / 10))
    centre, unit = standardiser(rows)
    points = np.nan_to_num((rows - centre) / unit)
    bounds = [rival.bind(rows) for rival in rivals]
    starts = [_start(points, clusters, rng) for clusters in _CLUSTERS if clusters * 2 <= len(rows)]
    fits = [_climb(bound, start) for bound in bounds for start in starts]
    if not fits:
        return -np.inf
    score, shares = max(fits, key=lambda fit: fit[0])
    labels = shares.argmax(axis=1)
    clusters = [points[labels == k] for k in np.flatnonzero(np.bincount(labels) >= _FEWEST_MEMBERS)]
    if len(clusters) < 2 or (is_measured and needs_gap and not _has_gap(points, clusters)):
        return -np.inf
    return score * len(x) / len(rows)


def _start(points: Floats, clusters: int, rng: np.random.Generator) -> Floats:
    """Each row's share in each cluster, from centres that are spread out as in k-means++."""
    squares = [np.sum((points - points[0]) ** 2, axis=1)]
    for _ in range(clusters - 1):
        nearest = np.min(squares, axis=0) + 1e-12
        tried = points[rng.choice(len(points), 4, p=nearest / nearest.sum())]
        options = np.sum((points - tried[:, None]) ** 2, axis=2)
        squares.append(options[np.minimum(options, nearest).sum(axis=1).argmin()])
    return np.eye(clusters)[np.argmin(squares, axis=0)]


def _climb(bound: Bound, shares: Floats) -> tuple[float, Floats]:
    """Variational ascent for a finite mixture, with a flat prior on its weights. Gives the ELBO too."""
    for _ in range(_ROUNDS):
        natural = bound.expected_natural(shares.T @ bound.statistics)
        before = shares
        shares = softmax(bound.statistics @ natural.T + np.log(shares.sum(axis=0) + 0.5), axis=1)
        if np.abs(shares - before).max() < 0.01:
            break
    n, clusters = shares.shape
    log_seating = gammaln(clusters) - gammaln(n + clusters) + gammaln(1 + shares.sum(axis=0)).sum()
    log_data = bound.log_marginal(shares.T @ bound.statistics).sum() + bound.constants.sum()
    return float(log_data + log_seating + entr(shares).sum()), shares


def _has_gap(points: Floats, clusters: list[Floats]) -> bool:
    """Whether, on the line between some two clusters, clearly fewer rows lie halfway than at either end."""
    for k, one in enumerate(clusters):
        for other in clusters[:k]:
            start = one.mean(axis=0)
            way = other.mean(axis=0) - start
            spread = np.cov(np.vstack((one - start, other - start - way)).T) + 1e-6 * np.eye(len(way))
            axis = np.linalg.solve(spread, way)
            along = (points - start) @ axis / (way @ axis)
            near, middle, far = np.histogram(along, [-0.25, 0.25, 0.75, 1.25])[0]
            ends = min(near, far)
            if middle < 0.8 * ends and ends - middle > 2.5 * np.sqrt(ends + middle):
                return True
    return False
