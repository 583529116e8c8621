"""The language model: customers are words, and each table draws one word from a base distribution G.

A word either copies an earlier one or is drawn afresh, so for a sequential prior

    p(word_i | earlier words) = (α G(word_i) + Σ w_ij over the earlier j with the same word) / Z_i
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ddcrp._runtime import checks
from ddcrp.arrays import Floats, Ints, Longs
from ddcrp.decays import Decay, as_decay
from ddcrp.pairs import Pairs, ranges
from ddcrp.prior import Prior

_MAX_REPEATS = 10_000_000
_LOG_ALPHA_RANGE = (-20.0, 20.0)


def language_log_likelihood(prior: Prior, words: Any, base: Any) -> float:
    """``log p(words)`` under any sequential prior. To try many decays on one text, `Text` is faster.

    Parameters
    ----------
    prior : Prior
        It must be sequential, with one customer for each word.
    words : sequence of N words
    base : mapping
        Each word's probability under the base distribution G.

    Returns
    -------
    float

    Examples
    --------
    >>> import ddcrp
    >>> import numpy as np
    >>> base = {"to": 0.5, "be": 0.5}
    >>> log_p = ddcrp.language_log_likelihood(ddcrp.Prior.crp(2, alpha=1), ["be", "be"], base)
    >>> float(np.exp(log_p).round(3))  # 0.5 × (0.5 + 1) / 2
    0.375
    """
    if not checks.instance("prior", prior, Prior, "a Prior").sequential:
        raise ValueError("prior must be sequential: with cycles, the likelihood has no closed form")
    codes, log_base = _encode(words, base)
    checks.one_each("words", len(codes), prior.n)
    copies = prior.store.log_at_own_table(codes)
    return float(_log_probabilities(np.log(prior.alpha), log_base, copies, prior.store.log_totals).sum())


class Prediction(NamedTuple):
    """The terms of one word's probability, ``(fresh + copies) / (α + total)``.

    Attributes
    ----------
    fresh : float
        ``α G(word)``: the weight of drawing the word afresh.
    copies : float
        The weight on earlier uses of the word.
    total : float
        The weight on all earlier words.
    probability : float
    """

    fresh: float
    copies: float
    total: float
    probability: float


class Text:
    """Words that are one position apart, ready to be scored under any decay.

    The repeats are found once. Each score then costs only as much as there are pairs of them.

    Parameters
    ----------
    words : sequence of N words
        They may have up to 10 million pairs of repeats.
    base : mapping
        Each word's probability under the base distribution G.

    Examples
    --------
    >>> from ddcrp import decays, language
    >>> text = language.Text("to be or not to be".split(), {"to": 0.3, "be": 0.1, "or": 0.2, "not": 0.4})
    >>> round(text.prediction(decays.Constant(), alpha=5, position=5).probability, 3)  # (0.5 + 1) / (5 + 5)
    0.15
    """

    def __init__(self, words: Any, base: Any) -> None:
        codes, self._log_base = _encode(words, base)
        self.n = len(codes)
        self._repeats = _earlier_uses(codes)
        self._gaps = self._repeats.values.astype(np.intp)

    def log_probabilities(self, decay: Decay | Callable[[Floats], Any], alpha: float) -> Floats:
        """Each word's log probability, given the words before it.

        Parameters
        ----------
        decay : Decay or function
        alpha : float

        Returns
        -------
        log_probabilities : (N,) array of float
        """
        log_alpha = np.log(checks.positive("alpha", alpha))
        return _log_probabilities(log_alpha, self._log_base, *self._log_sums(decay))

    def prediction(self, decay: Decay | Callable[[Floats], Any], alpha: float, position: int) -> Prediction:
        """Work out one word's probability given the words before it, term by term.

        Parameters
        ----------
        decay : Decay or function
        alpha : float
        position : int
            The word's place in the text, from 0.

        Returns
        -------
        Prediction
        """
        (i,) = checks.row_numbers("position", [position], self.n)
        log_alpha = np.log(checks.positive("alpha", alpha))
        log_copies, log_totals = self._log_sums(decay)
        log_probabilities = _log_probabilities(log_alpha, self._log_base, log_copies, log_totals)
        return Prediction(
            fresh=float(np.exp(log_alpha + self._log_base[i])),
            copies=float(np.exp(log_copies[i])),
            total=float(np.exp(log_totals[i])),
            probability=float(np.exp(log_probabilities[i])),
        )

    def log_likelihood(self, decay: Decay | Callable[[Floats], Any], alpha: float) -> float:
        """``log p(words)`` under ``Prior(Time(range(N)), decay, alpha)``.

        Parameters
        ----------
        decay : Decay or function
        alpha : float

        Returns
        -------
        float
        """
        return float(self.log_probabilities(decay, alpha).sum())

    def curve(self, decay: Decay, parameters: Any, alpha: float | None = None) -> Floats:
        """The log likelihood as the decay widens.

        Parameters
        ----------
        decay : Decay
        parameters : (P,) array_like
            The widths, scales or midpoints to give the decay.
        alpha : float, optional
            By default, each is scored at its own `best_alpha`.

        Returns
        -------
        log_likelihoods : (P,) array of float
        """
        values = checks.numbers("parameters", parameters).tolist()
        decays = [as_decay(decay).with_parameter(value) for value in values]
        return np.array(
            [self.log_likelihood(d, self.best_alpha(d) if alpha is None else alpha) for d in decays]
        )

    def best_alpha(self, decay: Decay | Callable[[Floats], Any]) -> float:
        """The α of greatest likelihood.

        Parameters
        ----------
        decay : Decay or function

        Returns
        -------
        float
            Between e⁻²⁰ and e²⁰.
        """
        from scipy.optimize import minimize_scalar

        sums = self._log_sums(decay)
        best = minimize_scalar(
            lambda log_alpha: -_log_probabilities(log_alpha, self._log_base, *sums).sum(),
            bounds=_LOG_ALPHA_RANGE,
            options={"xatol": 1e-4},
        )
        return float(np.exp(best.x))

    def link_probabilities(
        self, decay: Decay | Callable[[Floats], Any], alpha: float, position: int
    ) -> Floats:
        """The posterior of one word's link: to an earlier use of the word, or to itself if drawn afresh.

        Parameters
        ----------
        decay : Decay or function
        alpha : float
        position : int
            The word's place in the text, from 0.

        Returns
        -------
        probabilities : (N,) array of float
        """
        (i,) = checks.row_numbers("position", [position], self.n)
        earlier = self._repeats.columns[self._repeats.starts[i] : self._repeats.starts[i + 1]]
        logs = np.full(self.n, -np.inf)
        logs[earlier] = as_decay(decay).log(i - earlier)
        logs[i] = np.log(checks.positive("alpha", alpha)) + self._log_base[i]
        weights = np.exp(logs - logs.max())
        return weights / weights.sum()

    def _log_sums(self, decay: Decay | Callable[[Floats], Any]) -> tuple[Floats, Floats]:
        """Each word's log total weight on its earlier uses, and on all earlier words."""
        by_gap = np.append(-np.inf, as_decay(decay).log(np.arange(1, self.n)))
        return self._repeats.log_sums(by_gap[self._gaps]), np.logaddexp.accumulate(by_gap)


def _log_probabilities(log_alpha: float, log_base: Floats, copies: Floats, totals: Floats) -> Floats:
    return np.logaddexp(log_alpha + log_base, copies) - np.logaddexp(log_alpha, totals)


def _encode(words: Any, base: Any) -> tuple[Ints, Floats]:
    """A number for each word, the same for each use of it, and its log base probability."""
    if isinstance(words, str | bytes) or not np.iterable(words):
        raise TypeError(
            f"words must be a sequence of words, such as text.split(), not {type(words).__name__}"
        )
    if not hasattr(base, "items"):
        raise TypeError(f"base must map each word to its probability, not be a {type(base).__name__}")
    base = dict(base.items())
    total = checks.finite_numbers("base", list(base.values())).sum()
    if min(base.values()) < 0 or total > 1 + 1e-6:
        raise ValueError(
            f"base must hold probabilities, none negative and at most 1 in all; they sum to {total:g}"
        )
    numbers: dict[Any, int] = {}
    codes = np.array([numbers.setdefault(word, len(numbers)) for word in words], dtype=np.int32)
    if not numbers:
        raise ValueError("words is empty")
    for word in numbers:
        if not base.get(word, 0) > 0:
            raise ValueError(f"base must give every word a positive probability, but gives none to {word!r}")
    return codes, np.log([float(base[word]) for word in numbers])[codes]


def _earlier_uses(codes: Ints) -> Pairs:
    """Each word's earlier uses, with the gaps to them."""
    grouped: Longs = np.argsort(codes, kind="stable")
    # With equal words grouped, a word's earlier uses run from the first of its group up to itself.
    firsts = np.searchsorted(codes[grouped], codes)
    ends = np.argsort(grouped)
    repeats = (ends - firsts).sum()
    if repeats > _MAX_REPEATS:
        raise ValueError(
            f"words has {repeats:,} pairs of repeats, and Text is limited to {_MAX_REPEATS:,}. "
            "language_log_likelihood takes longer texts, under a window or a constant or exponential decay."
        )
    rows = np.repeat(np.arange(len(codes)), ends - firsts)
    columns = grouped[ranges(firsts, ends)]
    return Pairs.from_triples(len(codes), rows, columns, (rows - columns).astype(float))
