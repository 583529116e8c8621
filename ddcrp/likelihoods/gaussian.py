"""Gaussian rows with unknown mean and covariance, under a normal-inverse-Wishart prior."""

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import digamma

from ddcrp._runtime import checks
from ddcrp._runtime.jit import helper, inlined
from ddcrp.arrays import Floats
from ddcrp.likelihoods import columns
from ddcrp.likelihoods.base import Likelihood
from ddcrp.likelihoods.formula import Formula
from ddcrp.likelihoods.memo import empty_memo, recall, remember
from ddcrp.likelihoods.seating import Fitted, Replicate, Seating, student_interval

# The default prior, on standardised columns. Its dof is D + EXTRA_DOF.
KAPPA = 0.1
EXTRA_DOF = 2.0
SCALE = 0.5


@dataclass(frozen=True)
class Gaussian(Likelihood):
    """Measurements: ``x ~ N(μ, Σ)``, with ``Σ ~ InverseWishart(dof, scale)`` and ``μ ~ N(mean, Σ / kappa)``.

    The defaults follow the data, so that their units do not matter.

    Parameters
    ----------
    mean : float or array_like of shape (D,), optional
        The prior mean, in the data's units. By default, the data's mean.
    kappa : float
        How many rows the prior mean is worth.
    dof : float, optional
        The degrees of freedom, over D − 1. By default, D + 2.
    scale : float, or array_like of shape (D,) or (D, D), optional
        The scale matrix or its diagonal, in the data's units. By default, half of each column's variance.
    """

    mean: Any = None
    kappa: float = KAPPA
    dof: float | None = None
    scale: Any = None

    def __post_init__(self) -> None:
        checks.field(self, "kappa")
        if self.mean is not None:
            checks.finite_numbers("mean", self.mean, (0, 1))
        if self.dof is not None:
            checks.field(self, "dof")
        if self.scale is not None:
            _check_scale(checks.finite_numbers("scale", self.scale, (0, 1, 2)))

    def units(self, x: Floats) -> tuple[Floats, Floats]:
        return columns.standardiser(x)

    def parameters(self, x: Floats) -> Floats:
        # κ, dof, log |scale|, the mean, the scale's pivots, their inverses, its lower triangle, a memo.
        n, d = x.shape
        if n * d * d > 2 * checks.MAX_CELLS:
            raise ValueError(
                f"{n:,} rows of {d:,} columns are too wide for a full covariance. Use the diagonal Gaussian."
            )
        dof = d + EXTRA_DOF if self.dof is None else self.dof
        if dof <= d - 1:
            raise ValueError(f"dof must be over {d - 1} for {d} columns, not {dof}")
        centre, unit = self.units(x)
        mean = (
            np.zeros(d) if self.mean is None else (columns.per_column("mean", self.mean, d) - centre) / unit
        )
        scale = SCALE * np.eye(d) if self.scale is None else _as_matrix(self.scale, d) / np.outer(unit, unit)
        pivots = np.diag(np.linalg.cholesky(scale)) ** 2
        head = [self.kappa, dof, np.log(pivots).sum()]
        return np.concatenate((head, mean, pivots, 1 / pivots, scale[np.tril_indices(d)], empty_memo(n)))

    def statistics(self, x: Floats) -> Floats:
        # 1, x, and the lower triangle of xx'.
        r, c = np.tril_indices(x.shape[1])
        return np.column_stack((np.ones(len(x)), x, x[:, r] * x[:, c]))

    @staticmethod
    def log_marginal(statistics: Floats, parameters: Floats) -> float:
        return _log_marginal_for(_columns_of(len(statistics)))(statistics, parameters)

    def _formula(self, columns: int) -> Formula:
        overridden = self.log_marginal is not Gaussian.log_marginal
        return self.log_marginal if overridden else _log_marginal_for(columns)

    def expected_natural(self, statistics: Floats, parameters: Floats) -> Floats:
        mean, kappa, dof, scale = self._posterior(statistics, parameters)
        d = mean.shape[1]
        r, c = np.tril_indices(d)
        precision = dof[:, :, None] * np.linalg.inv(scale)
        pull = np.einsum("kij,kj->ki", precision, mean)
        log_det = digamma((dof - np.arange(d)) / 2).sum(axis=1) - np.linalg.slogdet(scale)[1]
        per_row = (log_det - d * np.log(np.pi) - d / kappa[:, 0] - np.sum(pull * mean, axis=1)) / 2
        return np.column_stack((per_row, pull, precision[:, r, c] * np.where(r == c, -0.5, -1.0)))

    def fitted(self, seating: Seating, tail: float) -> Fitted:
        mean, kappa, dof, scale = self._posterior(seating.statistics, seating.parameters)
        freedom = dof - mean.shape[1] + 1
        spread = np.sqrt(np.diagonal(scale, axis1=1, axis2=2) / (kappa * freedom))
        return student_interval(mean, spread, freedom, tail).at(seating.labels)

    def replicate(self, seating: Seating, rng: np.random.Generator) -> Replicate:
        mean, kappa, dof, scale = self._posterior(seating.statistics, seating.parameters)
        d = mean.shape[1]
        # By Bartlett's decomposition, root · root' is a draw of the covariance.
        bartlett = np.tril(rng.normal(size=scale.shape), -1)
        bartlett[:, range(d), range(d)] = np.sqrt(rng.chisquare(dof - np.arange(d)))
        root = np.linalg.cholesky(scale) @ np.linalg.inv(bartlett).transpose(0, 2, 1)
        mean = mean + np.einsum("kij,kj->ki", root, rng.normal(size=mean.shape)) / np.sqrt(kappa)
        labels = seating.labels
        noise = np.einsum("nij,nj->ni", root[labels], rng.normal(size=seating.x.shape))
        return Replicate(mean[labels] + noise, mean[labels], np.linalg.norm(root, axis=2)[labels])

    def _posterior(self, statistics: Floats, parameters: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Each table's mean ``(K, D)``, kappa and dof ``(K, 1)``, and scale ``(K, D, D)``."""
        d = _columns_of(statistics.shape[1])
        r, c = np.tril_indices(d)
        prior_mean = parameters[3 : 3 + d]
        prior_scale = parameters[3 + 3 * d :][: len(r)]
        n, sums, products = np.hsplit(statistics, [1, 1 + d])
        kappa = self.kappa + n
        dof = parameters[1] + n
        mean = (self.kappa * prior_mean + sums) / kappa
        shift = mean - prior_mean
        scatter = products + n * mean[:, r] * mean[:, c] - sums[:, r] * mean[:, c] - mean[:, r] * sums[:, c]
        scale = np.empty((len(n), d, d))
        scale[:, r, c] = scale[:, c, r] = prior_scale + scatter + self.kappa * shift[:, r] * shift[:, c]
        return mean, kappa, dof, scale


def _columns_of(statistics: int) -> int:
    """The D for which a row has this many statistics: (D + 1)(D + 2) / 2."""
    return math.isqrt(2 * statistics) - 1


def _check_scale(scale: Floats) -> None:
    if scale.ndim < 2:
        columns.check_positive("scale", scale)
        return
    checks.square("scale", scale.shape)
    unit = np.sqrt(np.abs(np.diag(scale)))
    if not unit.all() or not np.allclose(scale, scale.T, atol=0):
        raise ValueError("scale must be a symmetric, positive definite matrix")
    if np.linalg.eigvalsh(scale / np.outer(unit, unit))[0] <= 0:
        raise ValueError("scale must be a positive definite matrix")


def _as_matrix(scale: Any, d: int) -> Floats:
    matrix = np.asarray(scale, dtype=float)
    if matrix.ndim < 2:
        return np.diag(columns.per_column("scale", matrix, d))
    if len(matrix) != d:
        raise ValueError(f"scale has shape {matrix.shape}, but x has {d} columns")
    return matrix


@inlined
def size_term(
    n: float, d: int, kappa: float, dof: float, log_det: float, parameters: Floats, memo: int
) -> float:
    """The part of ``log m`` that depends on the table's size alone."""
    term = recall(parameters, memo, n)
    if math.isnan(term):
        return remember(parameters, memo, n, _new_size_term(n, d, kappa, dof, log_det))
    return term


@helper
def _new_size_term(n: float, d: int, kappa: float, dof: float, log_det: float) -> float:
    term = -0.5 * (d * math.log1p(n / kappa) + n * (d * math.log(math.pi) + log_det))
    for k in range(d):
        term += math.lgamma(0.5 * (dof + n - k)) - math.lgamma(0.5 * (dof - k))
    return term


@inlined
def in_triangle(r: int, c: int) -> int:
    """Where entry (r, c) of a lower triangle is kept, row by row."""
    return r * (r + 1) // 2 + c


@functools.cache
def _log_marginal_for(d: int) -> Formula:
    """The log marginal for ``d`` columns, whose loops the compiler can then unroll."""
    # Where each part of the parameters starts.
    mean = 3
    pivots = mean + d
    inverse_pivots = pivots + d
    scale = inverse_pivots + d
    memo = scale + d * (d + 1) // 2

    def log_marginal(statistics: Floats, parameters: Floats) -> float:
        # With A = scale + scatter and v = x̄ − mean, the posterior's scale Ψ has
        #     |Ψ| = |A| (1 + κn / (κ + n) · v'A⁻¹v).
        # Keeping v out of the matrix saves the digits of data far from the prior's mean.
        n = statistics[0]
        if n < 1e-300:
            return 0.0
        kappa = parameters[0]
        dof = parameters[1]
        pull = kappa * n / (kappa + n)
        share = 1 / n
        v = statistics[1 : 1 + d]
        a = statistics[1 + d :]
        for r in range(d):
            for c in range(r + 1):
                a[in_triangle(r, c)] += parameters[scale + in_triangle(r, c)] - v[r] * v[c] * share
        # Factor A = LDL' in place. The growth is |Ψ| / |scale|, as a product of pivots.
        growth = 1.0
        log_growth = 0.0
        surprise = 1.0
        for r in range(d):
            v[r] = v[r] * share - parameters[mean + r]
            pivot = a[in_triangle(r, r)]
            for c in range(r):
                for k in range(c):
                    a[in_triangle(r, c)] -= a[in_triangle(r, k)] * a[in_triangle(c, k)]
            for c in range(r):
                factor = a[in_triangle(r, c)] * a[in_triangle(c, c)]
                pivot -= factor * a[in_triangle(r, c)]
                v[r] -= factor * v[c]
                a[in_triangle(r, c)] = factor
            # A pivot is never under the prior's, whatever rounding says.
            pivot = max(pivot, parameters[pivots + r])
            if r < d - 1:
                a[in_triangle(r, r)] = 1 / pivot
                surprise += pull * v[r] * v[r] * a[in_triangle(r, r)]
            else:
                pivot = pivot * surprise + pull * v[r] * v[r]
            growth *= pivot * parameters[inverse_pivots + r]
            if d > 8 and growth > 1e150:
                log_growth += math.log(growth)
                growth = 1.0
        term = size_term(n, d, kappa, dof, parameters[2], parameters, memo)
        return term - 0.5 * (dof + n) * (log_growth + math.log(growth))

    # Cached machine code is found by its name, which must therefore differ with d.
    log_marginal.__qualname__ = f"Gaussian.log_marginal_{d}"
    return log_marginal
