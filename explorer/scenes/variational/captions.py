"""What each iteration of a climb did, and what to make of where it ended."""

import numpy as np

from explorer.pictures.link_graph import customer_names
from explorer.scenes.variational.climb import STARTS, Climb, Comparison, worst_pair

# An ELBO this far below another start's is called a local optimum.
WORSE = 0.1
# An iteration that gains no more than this is called slow.
SLIGHT = 0.02
OPENINGS = {
    "prior": "q starts as the prior, which knows the times but not the values.",
    "singletons": "q starts with everyone alone, and certain of it.",
    "gibbs": "q starts at one draw of a short Gibbs run, so its links are sharp already.",
}


def captions(start: str, found: Comparison) -> list[str] | str:
    climb = found.climb
    if climb is None:
        return "With cycles, use Gibbs sampling, or the exact answer for up to ten customers."
    middle = [progress(climb.elbo, iteration) for iteration in range(1, len(climb.elbo) - 1)]
    return [OPENINGS[start], *middle, conclusion(climb, found.exact.together)]


def progress(elbo: np.ndarray, iteration: int) -> str:
    if elbo[iteration] - elbo[iteration - 1] > SLIGHT:
        return "Each link leans towards the tables that fit its customer."
    if elbo[-1] - elbo[iteration] > WORSE:
        return "The ELBO is rising slowly here, but it has further to go."
    return "The ELBO has almost stopped."


def conclusion(climb: Climb, exact: np.ndarray) -> str:
    if not climb.converged:
        return "The ELBO is still creeping up, but the iterations have run out."
    best = max(climb.rivals, key=lambda name: climb.rivals[name][-1])
    if (lead := climb.rivals[best][-1] - climb.elbo[-1]) > WORSE:
        return f"A local optimum: no one link can improve it, yet “{STARTS[best]}” ends {lead:.1f} higher."
    if np.abs(climb.together[-1] - exact).max() < 0.05:
        return "Settled, and within 0.05 of the exact answer for every pair."
    i, j = worst_pair(climb.together[-1], exact)
    said = climb.together[-1, i, j]
    truth = exact[i, j]
    verdict = "too sure" if abs(said - 0.5) > abs(truth - 0.5) else "not exact"
    names = customer_names(len(exact))
    pair = f"P({names[i]} with {names[j]})"
    return f"Settled, but {verdict}: q puts {pair} at {said:.2f}, and the exact answer is {truth:.2f}."
