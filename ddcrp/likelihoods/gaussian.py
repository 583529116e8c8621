"""Gaussian rows with unknown mean and covariance, under a normal-inverse-Wishart prior."""

import functools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ddcrp._runtime import checks
from ddcrp._runtime.jit import helper, inlined
from ddcrp._runtime.pointers import at
from ddcrp.arrays import Floats
from ddcrp.likelihoods import columns
from ddcrp.likelihoods.base import Bound, Formula, Likelihood
from ddcrp.likelihoods.memo import empty_memo, recall, remember

# The default prior, on standardised columns. Its dof is D + EXTRA_DOF.
KAPPA = 0.1
EXTRA_DOF = 2.0
SCALE = 0.5


@dataclass(frozen=True)
class Gaussian(Likelihood):
    """``Σ ~ InverseWishart(dof, scale)`` and ``μ ~ N(mean, Σ / kappa)``, in the data's units.

    By default ``mean`` is the data's mean, ``dof`` is D + 2, and ``scale`` is half of each column's
    variance, so units do not matter. A number for ``scale`` means that number times the identity.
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

    def bind(self, x: Any) -> Bound:
        return _BoundGaussian(self, x)


def _check_scale(scale: Floats) -> None:
    if scale.ndim < 2:
        return columns.check_positive("scale", scale)
    checks.square("scale", scale.shape)
    unit = np.sqrt(np.abs(np.diag(scale)))
    if not unit.all() or not np.allclose(scale, scale.T, atol=0):
        raise ValueError("scale must be a symmetric, positive definite matrix")
    if np.linalg.eigvalsh(scale / np.outer(unit, unit))[0] <= 0:
        raise ValueError("scale must be a positive definite matrix")
    return None


@inlined
def size_term(n: float, d: int, kappa: float, dof: float, log_det: float, memo: Floats) -> float:
    """The part of ``log m`` that depends on the table's size alone."""
    term = recall(memo, n)
    return _new_size_term(n, d, kappa, dof, log_det, memo) if math.isnan(term) else term


@helper
def _new_size_term(n: float, d: int, kappa: float, dof: float, log_det: float, memo: Floats) -> float:
    term = -0.5 * (d * math.log1p(n / kappa) + n * (d * math.log(math.pi) + log_det))
    for k in range(d):
        term += math.lgamma(0.5 * (dof + n - k)) - math.lgamma(0.5 * (dof - k))
    return remember(memo, n, term)


@functools.cache
def _formula(d: int) -> Formula:
    """The log marginal for ``d`` columns, whose loops the compiler can then unroll."""
    triangle, wide = d * (d + 1) // 2, d > 8

    def formula(statistics: Floats, width: int, parameters: Floats) -> float:
        # With A = scale + scatter and v = x̄ − mean, |Ψ| = |A| (1 + κn / (κ + n) · v'A⁻¹v). Keeping v out
        # of the matrix saves the digits of data far from the prior's mean. A = LDL' is found in place.
        n, kappa, dof, log_det = statistics[0], parameters[0], parameters[1], parameters[2]
        if n < 1e-300:
            return 0.0
        mean, floor, scale = at(parameters, 3), at(parameters, 3 + d), at(parameters, 3 + 3 * d)
        v, a, share, pull = at(statistics, 1), at(statistics, 1 + d), 1 / n, kappa * n / (kappa + n)
        for r in range(d):
            for c in range(r + 1):
                k = r * (r + 1) // 2 + c
                a[k] = a[k] + scale[k] - v[r] * v[c] * share
        growth, log_growth, surprise = 1.0, 0.0, 1.0
        for r in range(d):
            row = at(a, r * (r + 1) // 2)
            v[r] = v[r] * share - mean[r]
            for c in range(r):
                for k in range(c):
                    row[c] -= row[k] * a[c * (c + 1) // 2 + k]
            for c in range(r):
                factor = row[c] * a[c * (c + 3) // 2]
                row[r] -= factor * row[c]
                v[r] -= factor * v[c]
                row[c] = factor
            # A pivot is never under the prior's, whatever rounding says.
            pivot = max(row[r], floor[r])
            if r < d - 1:
                row[r] = 1 / pivot
                surprise += pull * v[r] * v[r] * row[r]
            else:
                pivot = pivot * surprise + pull * v[r] * v[r]
            growth *= pivot * floor[d + r]
            if wide and growth > 1e150:
                growth, log_growth = 1.0, log_growth + math.log(growth)
        term = size_term(n, d, kappa, dof, log_det, at(scale, triangle))
        return term - 0.5 * (dof + n) * (log_growth + math.log(growth))

    # Cached machine code is found by its name, which must therefore differ with d.
    formula.__name__ = f"formula_{d}"
    return formula


class _BoundGaussian(Bound):
    """The statistics of a standardised row z are 1, z, and the lower triangle of zz'."""

    def __init__(self, likelihood: Gaussian, x: Any) -> None:
        self.likelihood = likelihood
        super().__init__(x)

    @property
    def formula(self) -> Formula:
        return _formula(self.columns)

    def _read(self, name: str, x: Any) -> Floats:
        rows = super()._read(name, x)
        advice = "Gaussian needs whole rows; DiagonalGaussian takes missing cells."
        columns.check_whole_rows(name, np.isnan(rows).sum(axis=1), rows.shape[1], advice)
        if rows.size * rows.shape[1] > 2 * checks.MAX_CELLS:
            raise ValueError(
                f"{name} is too wide for a full covariance, at {rows.shape}. Use DiagonalGaussian."
            )
        return rows

    def _adapt(self, rows: Floats) -> None:
        given, d = self.likelihood, self.columns
        self.centre, self.unit = columns.standardiser(rows)
        self.dof = d + EXTRA_DOF if given.dof is None else given.dof
        if self.dof <= d - 1:
            raise ValueError(f"dof must be over {d - 1} for {d} columns, not {self.dof}")
        mean = self.centre if given.mean is None else columns.per_column("mean", given.mean, d)
        self.mean = (mean - self.centre) / self.unit
        self.scale = SCALE * np.eye(d) if given.scale is None else self._standardised(given.scale)
        pivots = np.diag(np.linalg.cholesky(self.scale)) ** 2
        head = [given.kappa, self.dof, np.log(pivots).sum()]
        triangle = self.scale[np.tril_indices(d)]
        self.parameters = np.concatenate((head, self.mean, pivots, 1 / pivots, triangle, empty_memo(self.n)))

    def _standardised(self, scale: Any) -> Floats:
        matrix = np.asarray(scale, dtype=float)
        if matrix.ndim < 2:
            matrix = np.diag(columns.per_column("scale", matrix, self.columns))
        if len(matrix) != self.columns:
            raise ValueError(f"scale has shape {matrix.shape}, but x has {self.columns} columns")
        return matrix / np.outer(self.unit, self.unit)

    def _encode(self, rows: Floats) -> tuple[Floats, Floats]:
        z, seen = (rows - self.centre) / self.unit, self._observed(rows)
        r, c = np.tril_indices(self.columns)
        return columns.blocks(seen[:, None], z, z[:, r] * z[:, c]), seen * -np.log(self.unit).sum()

    def expected_natural(self, statistics: Floats) -> Floats:
        from scipy.special import digamma

        d, prior_kappa = self.columns, self.likelihood.kappa
        r, c = np.tril_indices(d)
        n, sums = statistics[:, :1], statistics[:, 1 : 1 + d]
        kappa, dof = prior_kappa + n, self.dof + n
        mean = (prior_kappa * self.mean + sums) / kappa
        shift = mean - self.mean
        lower = statistics[:, 1 + d :] + prior_kappa * shift[:, r] * shift[:, c]
        lower += n * mean[:, r] * mean[:, c] - sums[:, r] * mean[:, c] - mean[:, r] * sums[:, c]
        scale = np.empty((len(n), d, d))
        scale[:, r, c] = scale[:, c, r] = lower + self.scale[r, c]
        precision = dof[:, :, None] * np.linalg.inv(scale)
        pull = np.einsum("kij,kj->ki", precision, mean)
        log_det = digamma((dof - np.arange(d)) / 2).sum(axis=1) - np.linalg.slogdet(scale)[1]
        per_row = (log_det - d * np.log(np.pi) - d / kappa[:, 0] - np.sum(pull * mean, axis=1)) / 2
        return np.column_stack((per_row, pull, precision[:, r, c] * np.where(r == c, -0.5, -1.0)))
