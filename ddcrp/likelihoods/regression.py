"""Tables that hold a trend, a season or correlated noise, under a normal-inverse-gamma prior."""

import math
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
from scipy.special import digamma

from ddcrp._runtime import checks
from ddcrp._runtime.jit import inlined
from ddcrp.arrays import Flags, Floats
from ddcrp.likelihoods import columns
from ddcrp.likelihoods.base import Likelihood
from ddcrp.likelihoods.bound import Bound
from ddcrp.likelihoods.gaussian import in_triangle
from ddcrp.likelihoods.innovations import Innovations, innovations
from ddcrp.likelihoods.memo import empty_memo, recall, remember
from ddcrp.likelihoods.noise import noise_scale
from ddcrp.likelihoods.seating import Fitted, Replicate, Seating, normal_replicate, student_interval

# Below this share of a column's spread, noise is lost in the rounding of the sums of squares.
_LEAST_NOISE = 1e-6
# The parameters are D, the number of coefficients, dof and κ; then each column's noise variance; then a memo.
_NOISE = 4


@dataclass(frozen=True, eq=False, repr=False)
class Regression(Likelihood):
    """Each table has its own level, coefficients and noise variance, for each column apart.

    With the columns and the covariates ``u`` standardised, ``x = β₀ + β·u + e``. The noise has variance
    ``σ² ~ ScaledInverseChiSquared(dof, noise²)``, and each ``β ~ N(0, σ² / (kappa · noise²))``. So the
    tables' levels may spread as widely as the data do, however small the noise is.

    Parameters
    ----------
    covariates : array_like, shape (N,), (N, P) or (N, D, P), optional
        Times for a trend, `season` for a season, or anything else that is known of each row. The third
        shape gives each column its own. With none, a table holds a level.
    correlation : float or array_like of shape (D,)
        Over −1, and up to 1 for a random walk. A row's noise is this share of the noise in the last
        observed row before it, plus a new part of variance σ².
    times : array_like, shape (N,), optional
        Which rows come before which, in steps of ``correlation``. A gap of under one step counts as one.
        By default, the rows' numbers.
    restart : bool
        Whether the noise starts afresh at the first row of each table. Without this, a jump in level
        spills into the row that follows it. Only `ddcrp.ExactRuns` can fit such a model.
    noise : float or array_like of shape (D,), optional
        The prior's guess at σ, in the data's units. By default the data set it, as in `noise_scale`.
    dof : float
        How many rows that guess is worth.
    kappa : float
        The prior precision of a standardised coefficient, when σ is as guessed.
    weights : array_like, shape (N,) or (N, D), optional
        Each cell's new noise has variance ``σ² / weight``.
    blur : float or array_like of shape (D,) or (N, D)
        An error in each cell that no table can explain, such as rounding, as a share of the column's
        standard deviation. The log density is averaged over it, so equal values cannot make σ vanish.

    Examples
    --------
    >>> import numpy as np
    >>> import ddcrp
    >>> t = np.arange(40)
    >>> x = np.abs(t - 19.5) + np.random.default_rng(0).normal(0, 0.1, 40)
    >>> prior = ddcrp.Prior(ddcrp.distances.Time(t), ddcrp.decays.Window(1.5), alpha=0.01)
    >>> ddcrp.exact(prior, ddcrp.likelihoods.Regression(t), x).point_estimate()[18:22].tolist()
    [0, 0, 1, 1]
    """

    covariates: Any = None
    correlation: Any = 0.0
    times: Any = None
    restart: bool = False
    noise: Any = None
    dof: float = 3.0
    kappa: float = 0.2
    weights: Any = None
    blur: Any = 0.0

    takes_missing_cells = True

    def __post_init__(self) -> None:
        checks.field(self, "dof")
        checks.field(self, "kappa")
        checks.flag("restart", self.restart)
        correlation = checks.finite_numbers("correlation", self.correlation, (0, 1))
        checks.every("correlation", correlation, (correlation > -1) & (correlation <= 1), "in (-1, 1]")
        blur = checks.finite_numbers("blur", self.blur, (0, 1, 2))
        checks.every("blur", blur, blur >= 0, "0 or more")
        if self.covariates is not None:
            checks.finite_numbers("covariates", self.covariates, (1, 2, 3))
        if self.times is not None:
            checks.finite_numbers("times", self.times)
        if self.noise is not None:
            columns.check_positive("noise", self.noise)
        if self.weights is not None:
            checks.positive("weights", checks.finite_numbers("weights", self.weights, (1, 2)).min())

    def __repr__(self) -> str:
        given = [(field.name, getattr(self, field.name), field.default) for field in fields(self)]
        parts = [
            f"{name}=<array {np.shape(value)}>" if np.ndim(value) else f"{name}={value}"
            for name, value, default in given
            if np.ndim(value) or value != default
        ]
        return f"Regression({', '.join(parts)})"

    def bind(self, x: Any) -> Bound:
        bound = Bound(self, x)
        if self.restart and np.any(self.correlation):
            afresh = self._innovations(bound.x, afresh=np.ones(bound.n, dtype=bool))
            carried = self._innovations(bound.x)
            log_ratios = np.log(afresh.precision / carried.precision) * carried.seen
            bound.openings = self._products(afresh), bound.constants + log_ratios.sum(axis=1) / 2
        return bound

    def units(self, x: Floats) -> tuple[Floats, Floats]:
        return columns.standardiser(x)

    def parameters(self, x: Floats) -> Floats:
        centre, unit = self.units(x)
        rows = self._innovations((x - centre) / unit)
        if self.noise is None:
            news = np.where(rows.seen, rows.target * np.sqrt(rows.precision), np.nan)
            blur = columns.centre(np.where(rows.seen, self._blur(x.shape) ** 2, np.nan))
            variance = noise_scale(news[self._order(len(x))]) ** 2 + blur
        else:
            variance = (columns.per_column("noise", self.noise, len(unit)) / unit) ** 2
        head = [*rows.design.shape[1:], self.dof, self.kappa]
        return np.concatenate((head, np.maximum(variance, _LEAST_NOISE**2), empty_memo(len(x))))

    def statistics(self, x: Floats) -> Floats:
        # For each column: 1, and the lower triangle of vv', where v is the covariates and then the value.
        return self._products(self._innovations(x))

    def constants(self, x: Floats) -> Floats:
        rows = self._innovations(x)
        return np.sum(np.log(rows.precision) * rows.seen, axis=1) / 2

    @staticmethod
    def log_marginal(statistics: Floats, parameters: Floats) -> float:
        d = int(parameters[0])
        p = int(parameters[1])
        dof = parameters[2]
        width = len(statistics) // d
        total = 0.0
        for column in range(d):
            n = statistics[column * width]
            if n < 1e-300:
                continue
            products = statistics[column * width + 1 :]
            variance = parameters[_NOISE + column]
            ridge = parameters[3] * variance
            # Gaussian elimination of the coefficients leaves the residual sum of squares in the last corner.
            growth = 1.0
            for k in range(p):
                pivot = max(products[in_triangle(k, k)], 0.0) + ridge
                growth *= pivot / ridge
                if growth > 1e150:
                    total -= 0.5 * math.log(growth)
                    growth = 1.0
                for r in range(k + 1, p + 1):
                    factor = products[in_triangle(r, k)] / pivot
                    for c in range(k + 1, r + 1):
                        products[in_triangle(r, c)] -= factor * products[in_triangle(c, k)]
            squares = dof * variance + max(products[in_triangle(p, p)], 0.0)
            total += _size_term(n, dof, parameters, _NOISE + d) - 0.5 * n * math.log(squares)
            total -= 0.5 * (math.log(growth) + dof * math.log(squares / (dof * variance)))
        return total

    def expected_natural(self, statistics: Floats, parameters: Floats) -> Floats:
        tables = _posterior(statistics, parameters)
        p = tables.coefficients.shape[-1]
        # The residual is v·(−β, 1).
        pull = np.concatenate((-tables.coefficients, np.ones((*tables.dof.shape, 1))), axis=-1)
        second = (tables.dof / tables.squares)[..., None, None] * pull[..., :, None] * pull[..., None, :]
        second[..., :p, :p] += tables.spread
        r, c = np.tril_indices(p + 1)
        per_cell = (digamma(tables.dof / 2) - np.log(np.pi * tables.squares)) / 2
        per_product = second[..., r, c] * np.where(r == c, -0.5, -1.0)
        return np.concatenate((per_cell[..., None], per_product), axis=-1).reshape(statistics.shape)

    def fitted(self, seating: Seating, tail: float) -> Fitted:
        tables = _posterior(seating.statistics, seating.parameters)
        design = self._design(seating.x.shape)
        labels = seating.labels
        mean = np.sum(design * tables.coefficients[labels], axis=-1)
        leverage = np.einsum("ndp,ndpq,ndq->nd", design, tables.spread[labels], design)
        scale = np.sqrt(np.maximum(leverage, 0) * (tables.squares / tables.dof)[labels])
        return student_interval(mean, scale, tables.dof[labels], tail)

    def replicate(self, seating: Seating, rng: np.random.Generator) -> Replicate:
        # With correlated noise, each new row follows the real row before it.
        tables = _posterior(seating.statistics, seating.parameters)
        sd = np.sqrt(tables.squares / rng.chisquare(tables.dof))
        sizes, axes = np.linalg.eigh(tables.spread)
        errors = np.einsum("kdpq,kdq->kdp", axes, rng.normal(0, np.sqrt(np.abs(sizes))))
        coefficients = tables.coefficients + sd[..., None] * errors
        rows = self._innovations(seating.x, seating.opens if self.restart else None)
        mean = seating.x - rows.target + np.sum(rows.design * coefficients[seating.labels], axis=-1)
        return normal_replicate(mean, sd[seating.labels] / np.sqrt(rows.precision), rng)

    def _times(self, n: int) -> Floats:
        times = np.arange(float(n)) if self.times is None else np.asarray(self.times, dtype=float)
        checks.one_each("times", len(times), n)
        return times

    def _order(self, n: int) -> np.ndarray:
        return np.argsort(self._times(n), kind="stable")

    def _blur(self, shape: tuple[int, ...]) -> Floats:
        if np.ndim(self.blur) < 2:
            return np.broadcast_to(columns.per_column("blur", self.blur, shape[1]), shape)
        return columns.per_cell("blur", self.blur, shape)

    def _design(self, shape: tuple[int, ...]) -> Floats:
        """``(N, D, P + 1)``: a 1 for the level, and then the standardised covariates."""
        n, d = shape
        ones = np.ones((n, d, 1))
        if self.covariates is None:
            return ones
        given = np.asarray(self.covariates, dtype=float)
        checks.one_each("covariates", len(given), n)
        if given.ndim == 3 and given.shape[1] != d:
            raise ValueError(f"covariates has shape {given.shape}, but x has {d} columns")
        flat = given.reshape(n, -1)
        p = given.shape[-1] if given.ndim > 1 else 1
        if n * d * (p + 2) ** 2 > 2 * checks.MAX_CELLS:
            raise ValueError(f"{p} covariates are too many for x of shape {shape}")
        centre, unit = columns.standardiser(flat)
        standard = ((flat - centre) / unit).reshape(n, -1, p)
        return np.concatenate((ones, np.broadcast_to(standard, (n, d, p))), axis=-1)

    def _innovations(self, x: Floats, afresh: Flags | None = None) -> Innovations:
        correlation = columns.per_column("correlation", self.correlation, x.shape[1])
        weights = 1.0 if self.weights is None else columns.per_cell("weights", self.weights, x.shape)
        return innovations(x, self._design(x.shape), self._times(len(x)), correlation, weights, afresh)

    def _products(self, rows: Innovations) -> Floats:
        v = np.concatenate((rows.design, rows.target[..., None]), axis=-1)
        r, c = np.tril_indices(v.shape[-1])
        products = v[..., r] * v[..., c]
        products[..., -1] += self._blur(rows.target.shape) ** 2
        products *= rows.precision[..., None]
        cells = np.concatenate((np.ones((*rows.seen.shape, 1)), products), axis=-1)
        cells[~rows.seen] = 0.0
        return cells.reshape(len(v), -1)


@inlined
def _size_term(n: float, dof: float, parameters: Floats, memo: int) -> float:
    term = recall(parameters, memo, n)
    if math.isnan(term):
        term = math.lgamma((dof + n) / 2) - math.lgamma(dof / 2) - n / 2 * math.log(math.pi)
        remember(parameters, memo, n, term)
    return term


class _Posterior(NamedTuple):
    """For each table and column, ``σ² ~ squares / χ²(dof)`` and ``β ~ N(coefficients, σ² · spread)``."""

    coefficients: Floats
    spread: Floats
    squares: Floats
    dof: Floats


def _posterior(statistics: Floats, parameters: Floats) -> _Posterior:
    d, p = parameters[:2].astype(int)
    dof, kappa = parameters[2:_NOISE]
    variance = parameters[_NOISE : _NOISE + d]
    cells = statistics.reshape(len(statistics), d, -1)
    r, c = np.tril_indices(p + 1)
    products = np.empty((len(cells), d, p + 1, p + 1))
    products[..., r, c] = products[..., c, r] = cells[..., 1:]
    spread = np.linalg.inv(products[..., :p, :p] + kappa * variance[:, None, None] * np.eye(p))
    coefficients = np.einsum("kdpq,kdq->kdp", spread, products[..., p, :p])
    residual = products[..., p, p] - np.sum(coefficients * products[..., p, :p], axis=-1)
    return _Posterior(coefficients, spread, dof * variance + np.maximum(residual, 0), dof + cells[..., 0])
