"""The one call that runs the Gibbs sampler from start to finish."""

import sys
from typing import Any

from tqdm.auto import tqdm

from ddcrp._runtime import checks
from ddcrp.likelihoods import Likelihood
from ddcrp.mcmc.fit import Fit
from ddcrp.mcmc.sampler import Sampler
from ddcrp.prior import Prior


def gibbs(
    prior: Prior,
    likelihood: Likelihood,
    x: Any,
    *,
    draws: int = 1000,
    warmup: int = 500,
    chains: int = 4,
    thin: int = 1,
    learn_alpha: Any = False,
    learn_decay: Any = False,
    moves: str = "auto",
    seed: Any = None,
    progress: bool | None = None,
) -> Fit:
    """Sample the posterior over links, given data ``x`` of shape ``(N,)`` or ``(N, D)``.

    Each chain discards ``warmup`` draws and keeps ``draws``, with ``thin`` sweeps from one to the next.
    ``learn_alpha`` and ``learn_decay`` take True for the default hyperprior, or a frozen ``scipy.stats``
    distribution. ``moves="links"`` redraws one link at a time; ``"auto"`` adds exact moves that mix
    better. ``progress=None`` shows a bar only on a terminal or in a notebook.
    """
    draws = checks.count("draws", draws)
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    shown = watched if progress is None else checks.flag("progress", progress)
    sampler = Sampler(
        prior,
        likelihood,
        x,
        warmup=warmup,
        chains=chains,
        thin=thin,
        learn_alpha=learn_alpha,
        learn_decay=learn_decay,
        moves=moves,
        seed=seed,
    )
    total = warmup + draws
    with tqdm(total=total, desc="Gibbs", unit=" draws", disable=not shown, leave=False) as bar:
        while sampler.done < total:
            size = min(sampler.batch_size, total - sampler.done)
            sampler.advance(size)
            bar.update(size)
    return sampler.result()
