"""The speech, as spoken or shuffled, and the library's log likelihoods of it. All are cached."""

from functools import cache, lru_cache

import numpy as np

from ddcrp import datasets
from ddcrp.arrays import Floats
from ddcrp.decays import Constant, Decay
from ddcrp.language import Text
from explorer.scenes.shared.decays import DECAYS

PARAMETERS = np.geomspace(1, 3000, 29)
SHUFFLE_SEED = 0

speech = cache(datasets.speech)


@cache
def spoken(shuffled: bool) -> tuple[list[str], Text]:
    words = speech().words
    if shuffled:
        words = np.random.default_rng(SHUFFLE_SEED).permutation(words).tolist()
    return words, Text(words, speech().base)


@lru_cache(maxsize=256)
def score(shuffled: bool, decay: Decay, alpha: float | None) -> tuple[float, float]:
    """α, which is the best one unless it is given, and the log likelihood there."""
    text = spoken(shuffled)[1]
    alpha = text.best_alpha(decay) if alpha is None else alpha
    return alpha, text.log_likelihood(decay, alpha)


def log_ratio(shuffled: bool, decay: Decay, alpha: float | None) -> float:
    """By how many nats the decay beats the CRP."""
    return score(shuffled, decay, alpha)[1] - score(shuffled, Constant(), alpha)[1]


@lru_cache(maxsize=256)
def ratios(shuffled: bool, alpha: float | None) -> dict[str, Floats]:
    """Each decay's log likelihood ratio against the CRP, over its parameter."""
    text = spoken(shuffled)[1]
    crp = score(shuffled, Constant(), alpha)[1]
    return {word: text.curve(family.make(1), PARAMETERS, alpha) - crp for word, family in DECAYS.items()}
