"""What each iteration of a climb did, and what to make of where it ended."""

import numpy as np

from explorer.inference.climb import STARTS, Climb, Comparison
from explorer.timelines.link_graph import customer_names

# An ELBO this far below another start's is called a local optimum.
WORSE = 0.1
OPENINGS = {
    "prior": "q starts as the prior, which knows the times but not the values.",
    "singletons": "q starts with everyone alone, and certain of it.",
    "gibbs": "q starts at one draw of a short Gibbs run, so its links are sharp already.",
}


def captions(start: str, found: Comparison) -> list[str] | str:
    climb = found.climb
    if climb is None:
        return "With cycles, use Gibbs sampling, or the exact answer for up to ten customers."
    moving, slowing = (
        "Each link leans towards the tables that fit its customer.",
        "The ELBO has almost stopped.",
    )
    middle = [moving if gain > 0.02 else slowing for gain in np.diff(climb.elbo)[:-1]]
    return [OPENINGS[start], *middle, conclusion(climb, found.exact.together)]


def conclusion(climb: Climb, exact: np.ndarray) -> str:
    best = max(climb.rivals, key=lambda name: climb.rivals[name][-1])
    if not climb.converged:
        return "The ELBO is still creeping up, but the iterations have run out."
    if (lead := climb.rivals[best][-1] - climb.elbo[-1]) > WORSE:
        return f"A local optimum: no one link can improve it, yet “{STARTS[best]}” ends {lead:.1f} higher."
    i, j = np.unravel_index(climb.errors(exact)[-1].argmax(), exact.shape)
    said, truth = climb.together[-1, i, j], exact[i, j]
    if abs(said - truth) < 0.05:
        return "Settled, and within 0.05 of the exact answer for every pair."
    verdict = "too sure" if abs(said - 0.5) > abs(truth - 0.5) else "not exact"
    names = customer_names(len(exact))
    pair = f"P({names[i]} with {names[j]})"
    return f"Settled, but {verdict}: q puts {pair} at {said:.2f}, and the exact answer is {truth:.2f}."
