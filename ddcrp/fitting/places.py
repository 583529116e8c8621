"""The model for places and networks: regions, with links only between neighbours."""

from dataclasses import replace

import numpy as np

from ddcrp import likelihoods
from ddcrp.fitting.choices import Choices
from ddcrp.fitting.model import Model
from ddcrp.heldout.folds import Contender, Scorer

# With the first α nearly everyone follows a neighbour. With the last nearly nobody does, so that the rows
# are clustered by their values alone.
_ALPHAS = (0.001, 10.0, 1000.0)
_MEANINGS = ("", "neighbours only often agree", "the places have almost no say")
_FEWEST_ROWS = 30
_MOST_HIDDEN = 300
_RUN = {"draws": 50, "warmup": 50, "chains": 1, "progress": False}
# The sizes of negative binomial that are tried beside a Poisson.
_SIZES = (0.5, 2.0, 8.0)
# A simpler model gives way to one that leads it by this many standard errors.
_CLEAR = 2.0


def choose_regions(model: Model, choices: Choices) -> tuple[Model, list[str]]:
    """Choose α, and how much counts vary, by how well hidden rows are predicted. Also say what was chosen."""
    observed = np.flatnonzero(~np.isnan(model.x).all(axis=1))
    why = "Why: on a map or a network, short cycles would break a plain area into many tables."
    if len(observed) < _FEWEST_ROWS or not model.links_neighbours:
        return model, [*model.describe()[2:], why]
    hidden = np.sort(np.random.default_rng(0).permutation(observed)[: min(len(observed) // 5, _MOST_HIDDEN)])

    def score(candidate: Model) -> np.ndarray:
        scorer = Scorer(candidate.likelihood, candidate.x, observed, "gibbs", _RUN)
        return scorer.score(Contender(candidate.whole_prior, False, False), hidden, 0)

    reasons = []
    if choices.alpha is None:
        candidates = [replace(model, prior=model.prior.replace(alpha=alpha)) for alpha in _ALPHAS]
        scores = [score(candidate) for candidate in candidates]
        chosen = _first_unbeaten(scores)
        model = candidates[chosen]
        reasons.append(_reason(chosen, scores))
    if _may_vary_more(model, choices):
        families = [likelihoods.NegativeBinomial(size) for size in reversed(_SIZES)]
        candidates = [replace(model, likelihood=family) for family in families]
        if choices.likelihood is None:
            candidates.insert(0, model)
        model = candidates[int(np.argmax([score(candidate).mean() for candidate in candidates]))]
        if isinstance(model.likelihood, likelihoods.NegativeBinomial):
            reasons.append(
                f"Counts that vary more than a Poisson's, with size {model.likelihood.size:g}, did best."
            )
    return model, [*model.describe()[2:], " ".join(["Why:", *reasons]) if reasons else why]


def _may_vary_more(model: Model, choices: Choices) -> bool:
    suggests_counts = choices.likelihood is None and isinstance(model.likelihood, likelihoods.Poisson)
    return suggests_counts or isinstance(model.likelihood, likelihoods.NegativeBinomial)


def _first_unbeaten(scores: list[np.ndarray]) -> int:
    """The first candidate that the best one does not clearly beat."""
    leads = max(scores, key=np.mean) - np.array(scores)
    errors = leads.std(axis=1, ddof=1) / np.sqrt(leads.shape[1])
    return int(np.argmax(leads.mean(axis=1) <= _CLEAR * errors))


def _reason(chosen: int, scores: list[np.ndarray]) -> str:
    rows = f"{len(scores[0]):,} hidden rows"
    if chosen > 0:
        lead = np.mean(scores[chosen] - scores[0])
        return f"{rows} were predicted better if {_MEANINGS[chosen]}, by {lead:.2f} nats a row."
    lead = np.mean(scores[0] - scores[-1])
    if lead <= 0:
        return f"clusters that ignore the places did not predict {rows} clearly better."
    return f"regions predicted {rows} better than clusters that ignore the places, by {lead:.2f} nats a row."
