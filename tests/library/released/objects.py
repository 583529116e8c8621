"""One of everything that a user could pickle with version 0.1.0, and all that each can be asked.

``0.1.0.pickle.xz`` holds each object's pickle, with the answers that it gave in that version. To make it
again, put a checkout of commit db06182 on PYTHONPATH, and run this file as a script.
"""

import itertools
import lzma
import pickle
from pathlib import Path

import numpy as np
from scipy import sparse, stats

import ddcrp
from ddcrp import Prior, decays, distances, likelihoods

STORE = Path(__file__).with_name("0.1.0.pickle.xz")

TIMES = [3.0, 0.0, 1.0, 4.5, 2.0, 6.0]
PLANE = np.array([[1.9, 4.1], [-1.2, 3.0], [-0.8, 3.4], [2.3, 3.8], [0.1, 2.8], [2.0, 4.4]])
COUNTS = np.array([[0, 2, 3], [3, 0, 1], [2, 1, 0], [0, 0, 4], [1, 1, 1], [0, 1, 5]], dtype=float)
DATA = {"plane": PLANE, "counts": COUNTS, "sparse counts": COUNTS, "yes or no": np.minimum(COUNTS, 1)}
HIDDEN_ROW = 4


def given(data, hide=False):
    """The rows that are named ``data``, with one of them unobserved if ``hide``."""
    x = DATA[data].copy()
    if hide:
        x[HIDDEN_ROW] = np.nan
    return sparse.csr_array(x) if data == "sparse counts" else x


def _distances():
    edges = [(0, 1), (1, 2), (2, 0), (3, 4), (5, 4)]
    return {
        "time": distances.Time(TIMES),
        "two-way time": distances.Time(TIMES, sequential=False),
        "euclidean": distances.Euclidean(PLANE),
        "haversine": distances.Haversine(*(PLANE.T / 100)),
        "graph": distances.Graph(edges, 6),
        "directed graph": distances.Graph(edges, 6, directed=True),
        "precomputed": distances.Precomputed(np.abs(PLANE[:, :1] - PLANE[:, 1])),
    }


def _decays():
    return {
        "constant": decays.Constant(),
        "window": decays.Window(2.5),
        "exponential": decays.Exponential(2),
        "logistic": decays.Logistic(2, 0.5),
        "function": np.sqrt,
    }


def _likelihoods():
    return {
        "gaussian": (likelihoods.Gaussian(), "plane"),
        "gaussian in units": (likelihoods.Gaussian(mean=[0, 3], kappa=0.4, dof=5, scale=np.eye(2)), "plane"),
        "diagonal": (likelihoods.DiagonalGaussian(), "plane"),
        "known variance": (likelihoods.GaussianKnownVariance(0.5, [0, 3], 2), "plane"),
        "poisson": (likelihoods.Poisson(), "counts"),
        "multinomial": (likelihoods.Multinomial(0.7), "counts"),
        "sparse multinomial": (likelihoods.Multinomial(), "sparse counts"),
        "bernoulli": (likelihoods.Bernoulli(0.6, 1.5), "yes or no"),
    }


def _timed(decay="exponential", distance="time"):
    return Prior(_distances()[distance], _decays()[decay], 0.5)


def everything():
    """Each object's name, the object, and the name of its data."""
    for name, distance in _distances().items():
        yield f"distance: {name}", distance, None
    for name, decay in _decays().items():
        if name != "function":
            yield f"decay: {name}", decay, None
    for distance, decay in itertools.product(_distances(), _decays()):
        if distance == "time" or decay in ("window", "exponential"):
            yield f"prior: {distance}, {decay}", _timed(decay, distance), None
    yield "prior: crp", Prior.crp(6, 2.0), None
    yield "prior: dense weights", Prior.from_weights(np.hstack([COUNTS, COUNTS]), 0.5), None
    yield "prior: sparse weights", Prior.from_weights(sparse.eye_array(6, k=-1), 0.5), None
    yield "draws: prior", _timed().sample(4, seed=0), None
    yield "exact: prior", ddcrp.exact(_timed(distance="graph")), None

    run = {"draws": 12, "warmup": 10, "chains": 2, "seed": 0}
    for name, (likelihood, data) in _likelihoods().items():
        model = _timed(), likelihood, given(data, hide=True)
        yield f"likelihood: {name}", likelihood, data
        yield f"fit: {name}", ddcrp.gibbs(*model, **run), data
        yield f"approximation: {name}", ddcrp.variational(*model, start="singletons", seed=0), data
        yield f"exact: {name}", ddcrp.exact(*model), data

    seen = likelihoods.Gaussian(), given("plane", hide=True)
    yield "fit: single links", ddcrp.gibbs(_timed(), *seen, **run, moves="links"), "plane"
    yield "fit: cycles", ddcrp.gibbs(_timed("window", "euclidean"), *seen, **run), "plane"
    learning = {"learn_alpha": stats.gamma(2), "learn_decay": True}
    yield "fit: learned", ddcrp.gibbs(_timed("window"), *seen, **run, **learning), "plane"
    yield "approximation: window", ddcrp.variational(_timed("window"), *seen, seed=0), "plane"
    yield "approximation: short", ddcrp.variational(_timed(), *seen, start="prior", max_iter=1), "plane"
    yield "batch: first", ddcrp.Sampler(_timed(), *seen, seed=0).advance(3), None
    yield "step: first", next(ddcrp.gibbs_steps(_timed(), *seen, seed=0)), None
    yield "comparison: one prior", ddcrp.heldout.compare(_timed(), *seen, **run), None
    yield "violation: worst", ddcrp.exchangeability.worst_permutation(_timed()), None
    yield "text: short", ddcrp.language.Text(list("abacab"), {"a": 0.5, "b": 0.2, "c": 0.3}), None


_TRACES = "it.log_joint; it.n_tables; it.largest_table; it.alpha; it.decay_parameter; it.links; it.labels"
_SUMMARIES = "it.point_estimate(); it.confidence(); it.coclustering()"
#: What each kind of object is asked, as Python. ``it`` is the object, and ``x`` its data.
QUESTIONS = {
    "distance": "it.n; it.matrix(); it.order; it.search(2.5).values; Prior(it, np.sqrt, 1).weights()",
    "decay": "it([0, 1, 3, np.inf]); it.log([2]); it.reach; str(it.parameter)",
    "prior": "it.n; it.alpha; it.sequential; str(it.order); it.weights(); it.link_probabilities(); "
    "it.sample(5, seed=0).links; it.log_prob(range(6)); it.partition_log_prob([0, 1, 1, 0, 1, 0]); "
    "it.log_weights.values; it.replace(alpha=3).link_probabilities(2); ddcrp.exact(it).probabilities; "
    "it.decay is None or it.replace(decay=np.sqrt).weights()",
    "likelihood": "ddcrp.exact(Prior.crp(6, 1), it, x).log_evidence; "
    "ddcrp.variational(Prior.crp(6, 1), it, x, start='prior').lower_bound",
    "draws": "it.links; it.labels; it.n_tables",
    "exact": f"{_SUMMARIES}; it.n; it.labels; it.probabilities; it.log_probabilities; it.log_evidence; "
    "it.probability(range(6)); it.index(range(6)); it.frequencies([range(6)]); "
    "it.total_variation([range(6)]); it.table_count()",
    "fit": f"{_SUMMARIES}; {_TRACES}; it.log_predictive(x); it.converged; it.verdict.split(':')[0]; "
    "it.summary()[['mean', 'sd', 'r_hat', 'ess']].to_numpy(float); it.learned.alpha; "
    "str(it.learned.decay_range); it.learned_prior().weights(); it.prior.weights()",
    "approximation": f"{_SUMMARIES}; it.log_predictive(x); it.elbo; it.initial_elbo; it.lower_bound; "
    "it.converged; str(it.start); it.link_probabilities(); it.likeliest_links(); it.sample(5, seed=0).links",
    "batch": _TRACES,
    "step": "it.customer; it.cut; it.piece; it.weights; it.log_ratios; it.probabilities; it.link; "
    "it.links; it.labels; it.split; it.merge",
    "comparison": "it.rows; it.log_predictive; it.gains; it.standard_errors; it.helped; "
    "it.verdict.split(':')[0]; it.summary().to_numpy(); str(it.names)",
    "violation": "it.order; it.total_variation",
    "text": "it.log_probabilities(np.sqrt, 1); it.best_alpha(np.sqrt); it.link_probabilities(np.sqrt, 1, 4)",
}


def answers(name, it, data):
    """The object's answer to each question for its kind."""
    names = {"np": np, "ddcrp": ddcrp, "Prior": Prior, "it": it, "x": data and given(data)}
    return {question: eval(question, names) for question in QUESTIONS[name.split(":")[0]].split("; ")}


def _store():
    """Each object is pickled before and after the questions, which fill what it works out on first use."""
    entries = {}
    for name, it, data in everything():
        fresh = pickle.dumps(it)
        said = answers(name, it, data)
        entries[name] = {"fresh": fresh, "used": pickle.dumps(it), "data": data, "answers": said}
    STORE.write_bytes(lzma.compress(pickle.dumps(entries)))


if __name__ == "__main__":
    _store()
