"""Exact answers, and summaries of draws. Each time is the best of a few, with the prior built afresh."""

import time
import timeit
from functools import partial

import numpy as np

import ddcrp
from ddcrp import Prior, datasets, exchangeability, laws, summaries
from ddcrp.decays import Exponential, Logistic
from ddcrp.distances import Time
from ddcrp.language import Text
from ddcrp.likelihoods import Gaussian


def _best_ms(call, repeat=3):
    return round(1000 * min(timeit.repeat(call, timer=time.process_time, number=1, repeat=repeat)), 2)


def _prior(n, sequential=True, scale=2):
    return Prior(Time(np.arange(n), sequential), Exponential(scale), 1.0)


def exact_answers():
    speech, scales = datasets.speech(), np.geomspace(0.1, 1000, 50)
    text = Text(speech.words, speech.base)
    calls = {
        "Prior of 6, with cycles": lambda: ddcrp.exact(_prior(6, False)),
        "Prior of 10, with cycles": lambda: ddcrp.exact(_prior(10, False)),
        "Posterior of 10, with cycles": lambda: ddcrp.exact(_prior(10, False), Gaussian(), np.arange(10)),
        "Worst permutation of 7": lambda: exchangeability.worst_permutation(_prior(7)),
        "Total variation of 4, at 50 scales": lambda: exchangeability.total_variation_curve(
            _prior(4), [0, 2, 1, 3], scales
        ),
        "Table count of 2,000": lambda: laws.table_count(_prior(2000)),
        "Table count of 100,000": lambda: laws.table_count(_prior(100_000)),
        "Prior co-clustering of 2,000": lambda: laws.coclustering(_prior(2000)),
        "The speech, at 50 midpoints": lambda: text.curve(Logistic(30), scales, alpha=100),
        "The same, each at its best α": lambda: text.curve(Logistic(30), scales),
    }
    for name, call in calls.items():
        yield {"Answer": name, "CPU time (ms)": _best_ms(call)}


def summarising():
    """Draws of a prior agree with one another less than a posterior's, so they are the harder case."""
    summaries.point_estimate(_prior(9).sample(9, seed=0).labels)
    for n, draws in [(100, 4000), (1000, 4000), (10_000, 100), (100_000, 100)]:
        labels = _prior(n, scale=30).sample(draws, seed=0).labels
        yield {
            "Rows × draws": f"{n:,} × {draws:,}",
            "Tables in a draw": round(labels.max(axis=1).mean() + 1),
            "Point estimate (ms)": _best_ms(partial(summaries.point_estimate, labels), 1),
            "Confidence (ms)": _best_ms(partial(summaries.confidence, labels, labels[0])),
            "Co-clustering (ms)": _best_ms(partial(summaries.coclustering, labels), 2) if n <= 1000 else "",
        }


TABLES = {"Exact answers": exact_answers, "Summaries of draws, in CPU time": summarising}
