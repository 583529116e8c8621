"""The one call that runs the Gibbs sampler from start to finish."""

import sys
from typing import Any

from tqdm.auto import tqdm

from ddcrp._runtime import checks
from ddcrp.likelihoods import Likelihood
from ddcrp.mcmc.fit import Fit
from ddcrp.mcmc.sampler import Sampler
from ddcrp.prior import Prior
from ddcrp.regions import Regions


def gibbs(
    prior: Prior | Regions,
    likelihood: Likelihood,
    x: Any,
    *,
    draws: int = 1000,
    warmup: int = 500,
    chains: int = 4,
    thin: int = 1,
    learn_alpha: Any = False,
    learn_decay: Any = False,
    learn_gamma: Any = False,
    moves: str = "auto",
    seed: Any = None,
    progress: bool | None = None,
) -> Fit:
    """Sample the posterior over links. `ddcrp.textbook.gibbs_step` is the same step in plain NumPy.

    Parameters
    ----------
    prior : Prior or Regions
    likelihood : likelihoods.Likelihood
    x : array_like, shape (N,) or (N, D)
        The data. A row of NaN is a customer whose value was not seen.
    draws, warmup : int
        How many draws each chain keeps, and how many it discards first.
    chains : int
        They run side by side, on threads.
    thin : int
        Keep one draw in this many. A draw is one sweep, but where a prior with cycles mixes slowly,
        ``moves="auto"`` makes it several.
    learn_alpha, learn_decay, learn_gamma : bool or a frozen ``scipy.stats`` distribution
        Whether to learn α, the decay's width, scale or midpoint, and the γ of `Regions`. True takes
        the default hyperprior.
    moves : {"auto", "links"}
        ``"links"`` redraws one link at a time, as the paper does. ``"auto"`` adds exact moves that mix
        better, and tunes them in warm-up.
    seed : int, optional
        One seed gives one result, on any number of threads.
    progress : bool, optional
        Whether to show a bar. By default, only on a terminal or in a notebook.

    Returns
    -------
    Fit
        The draws, their summaries, and a verdict on convergence. For `Regions` it is a `RegionFit`.

    Examples
    --------
    >>> import ddcrp
    >>> prior = ddcrp.Prior(ddcrp.distances.Time(range(6)), ddcrp.decays.Exponential(2.0), alpha=0.5)
    >>> fit = ddcrp.gibbs(prior, ddcrp.likelihoods.Gaussian(), [0.1, -0.2, 0.0, 5.1, 4.8, 5.0], seed=0)
    >>> fit.point_estimate().tolist()
    [0, 0, 0, 1, 1, 1]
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
        learn_gamma=learn_gamma,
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
