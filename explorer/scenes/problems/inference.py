"""Problems on sampling, the variational method and the language model."""

import numpy as np
from numpy.random import Generator

import ddcrp
from ddcrp.decays import Window
from explorer.scenes.problems.problem import NAMES, Problem, joined, listed, pick, some_alpha
from explorer.scenes.problems.sketch import Sketch
from explorer.scenes.shared.timed_prior import TimedPrior
from explorer.view.chances import chance, partition_name
from explorer.view.theme import MUTED


def gibbs_step(rng: Generator) -> Problem:
    weights = rng.integers(1, 5, 3).tolist()
    alpha = some_alpha(rng)
    pair, single = rng.choice([0.25, 0.5, 2.0, 3.0, 4.0], 2, replace=False).tolist()
    scores = [weights[0] * pair, weights[1] * pair, weights[2] * single]
    who = int(rng.integers(3))
    matrix = [[0] * 4] * 3 + [[*scores, 0]]
    return Problem(
        "One Gibbs step",
        f"D's link is cut, leaving (AB, C, D). D gives A, B and C weights {listed(weights)}, "
        f"and α = {alpha:g}. Joining AB multiplies the likelihood by {pair:g}, and joining C by {single:g}. "
        f"What is the probability that D links to {NAMES[who]}?",
        ddcrp.Prior.from_weights(matrix, alpha).link_probabilities(3)[who],
        f"Weight × likelihood ratio, with ratio 1 for the self-link: {scores[who]:g} / "
        f"({' + '.join(f'{score:g}' for score in [*scores, alpha])}).",
        f"ddcrp.Prior.from_weights({matrix}, {alpha}).link_probabilities(3)[{who}]",
        Sketch(range(4), [0, 0, 1, 2], {(3, j): str(weight) for j, weight in enumerate(weights)}),
    )


def convergence(rng: Generator) -> Problem:
    alpha = some_alpha(rng)
    law = ddcrp.exact(ddcrp.Prior.crp(3, alpha))
    first, second = np.sort(rng.choice(len(law.labels), 2, replace=False))
    visits = int(rng.integers(1, 10))
    stuck = law.labels[[first, second]]
    counts = [10 * visits, 100 - 10 * visits]
    one, other = (partition_name(labels, NAMES) for labels in stuck)
    draws = np.repeat(stuck, counts, axis=0)
    shares = {1.0: f"{counts[0]} draws", 5.0: f"{counts[1]} draws"}
    return Problem(
        "Convergence",
        f"A chain aims at the CRP of three customers with α = {alpha:g}. Of 100 draws, {counts[0]} "
        f"are ({one}) and {counts[1]} are ({other}). What is their total variation from the exact law?",
        law.total_variation(draws),
        "Half the summed gaps between share and probability, over all five partitions: "
        f"({joined(np.abs(law.frequencies(draws) - law.probabilities).round(12), '+')}) / 2.",
        f"ddcrp.exact(ddcrp.Prior.crp(3, {alpha}))"
        f".total_variation(np.repeat({stuck.tolist()}, {counts}, axis=0))",
        Sketch([0, 1, 2, 4, 5, 6], stuck.ravel().tolist(), below=shares, names=NAMES[:3] * 2),
    )


def soft_links(rng: Generator) -> Problem:
    ba, ca, cb = (np.array([rng.integers(1, 10), *rng.integers(1, 5, 2)]) / 10).tolist()
    who = int(rng.integers(2))
    # Soft links are independent, so they are the prior with α = 1 and weights relative to each self-link.
    weights = [[0, 0, 0], [ba / (1 - ba), 0, 0], [ca / (1 - ca - cb), cb / (1 - ca - cb), 0]]
    direct, indirect = (ca, cb) if who == 0 else (cb, ca)
    return Problem(
        "Variational inference",
        f"The soft links are q(B→A) = {ba:g}, q(C→A) = {ca:g} and q(C→B) = {cb:g}. The rest is on "
        f"self-links. Under q, what is the probability that {NAMES[who]} and C share a table?",
        ddcrp.laws.coclustering(ddcrp.Prior.from_weights(weights, 1.0))[who, 2],
        f"C links to {NAMES[who]}, or else to {NAMES[1 - who]} while B links to A: "
        f"{direct:g} + {indirect:g} × {ba:g}.",
        f"ddcrp.laws.coclustering(ddcrp.Prior.from_weights({weights}, 1.0))[{who}, 2]",
        Sketch(range(3), links={(1, 0): f"{ba:.0%}", (2, 0): f"{ca:.0%}", (2, 1): f"{cb:.0%}"}),
    )


def words(rng: Generator) -> Problem:
    vocabulary = ["tea", "rice", "soup", "fish"]
    text = rng.choice(vocabulary, 6).tolist()
    word = pick(rng, text)
    width = pick(rng, [2.5, 3.5, 4.5])
    alpha = some_alpha(rng)
    base = dict.fromkeys(vocabulary, 1 / len(vocabulary))
    weights = TimedPrior(tuple(range(len(text) + 1)), Window(width), alpha).prior.weights()[-1, :-1]
    copies = weights[np.array(text) == word].sum()
    return Problem(
        "Words",
        f"A text begins “{' '.join(text)}”. Each word has base probability {base[word]:g}, with a window of "
        f"width {width} and α = {alpha:g}. What is the probability that “{word}” comes next?",
        np.exp(ddcrp.language.Text([*text, word], base).log_probabilities(Window(width), alpha)[-1]),
        f"The window holds {weights.sum():g} words, and “{word}” is {copies:g} of them: "
        f"({alpha:g} × {chance(base[word])} + {copies:g}) / ({alpha:g} + {weights.sum():g}).",
        f"np.exp(ddcrp.language.Text({[*text, word]}, {base})"
        f".log_probabilities(ddcrp.decays.Window({width}), {alpha})[-1])",
        Sketch(
            range(7),
            [*map(vocabulary.index, text), MUTED],
            below=dict(enumerate(text)),
            names=[""] * 6 + ["?"],
        ),
    )
