"""How much work goes into moves between partitions. It is tuned in warm-up, and fixed after it.

Where single links mix well, the moves get a small share of a sweep's work. Where the chains are slow or
disagree, they get more, up to a limit.
"""

import numpy as np

from ddcrp.arrays import Floats
from ddcrp.mcmc.kernel.moves import MOVE_FIELDS, REPERTOIRE
from ddcrp.mcmc.kernel.record import TRACES
from ddcrp.mcmc.kernel.state import State

_STAGES = 5
_SHORTEST_STAGE = 20
_BATCHES = 4
_WATCHED = [TRACES.index(name) for name in ("log_marginal", "n_tables", "largest_table")]
# Autocorrelation times, in draws, below which the effort falls and above which it rises.
_QUICK, _SLOW = 3.0, 7.5
_MOST_RISE = 5.0
# The work of the moves: at least this share of a sweep's, and at most this much or the larger share.
_LEAST_SHARE, _MOST_WORK, _MOST_SHARE = 0.15, 1_000_000, 0.6
_WORK_A_CUSTOMER = 40
_FIRST_TRIES = 5.0


class Effort:
    def __init__(self, states: list[State], warmup: int, thin: int) -> None:
        self._states, self._warmup, self._thin = states, warmup, thin
        stages = min(_STAGES, max(1, warmup // _SHORTEST_STAGE))
        self._reviews = [warmup * stage // stages for stage in range(stages + 1)]
        self._share = _LEAST_SHARE
        for s in states:
            s.adapting, s.tries = warmup > 0, _FIRST_TRIES

    def next_stop(self, done: int, latest: int) -> int:
        return min([latest, *(review for review in self._reviews if review > done)])

    def review(self, done: int, traces: list[Floats]) -> None:
        """Look back over the stage that ends after ``done`` draws, if one does."""
        if done not in self._reviews:
            return
        began = self._reviews[self._reviews.index(done) - 1]
        if self._states[0].regroup:
            # The first stage starts far from the posterior, so only its second half says how chains mix.
            self._retune(np.concatenate(traces, axis=1)[:, began or done // 2 :], (done - began) * self._thin)
            if done == self._warmup:
                self._pool_repertoires()
        for s in self._states:
            s.adapting, s.work, s.move_work = done < self._warmup, 0, 0
            if began == 0 and s.adapting:
                s.n_known = 0

    def _retune(self, traces: Floats, sweeps: int) -> None:
        first = self._states[0]
        moves = np.mean([s.move_work for s in self._states]) / sweeps
        links = np.mean([s.work for s in self._states]) / sweeps - moves + _WORK_A_CUSTOMER * first.n
        slowness = _autocorrelation_time(traces[..., _WATCHED])
        if slowness > _SLOW:
            self._share *= min((1.25 * slowness / _SLOW) ** 2, _MOST_RISE)
        elif slowness < _QUICK:
            self._share /= 2
        self._share = np.clip(self._share, _LEAST_SHARE, max(_MOST_SHARE, _MOST_WORK / links))
        tries = max(1.0, first.tries * self._share * links / max(moves, first.tries))
        for s in self._states:
            s.tries = tries

    def _pool_repertoires(self) -> None:
        """Give every chain the moves that any of them found."""
        room = REPERTOIRE - 1
        found = [s.repertoire.reshape(-1, MOVE_FIELDS)[: min(s.n_known, room)] for s in self._states]
        pool = np.concatenate(found)
        pool = pool[:: 1 + len(pool) // room]
        for s in self._states:
            s.repertoire[: pool.size], s.n_known = pool.ravel(), len(pool)


def _autocorrelation_time(traces: Floats) -> float:
    """The worst of the traces ``(chains, draws, K)``, by batch means. Chains that disagree count as slow."""
    chains, draws, count = traces.shape
    size = draws // _BATCHES
    varying = np.ptp(traces, axis=(0, 1)) > 1e-9 * np.abs(traces).max(axis=(0, 1))
    if size < 2 or not varying.any():
        return 0.0
    means = traces[:, -size * _BATCHES :].reshape(chains * _BATCHES, size, count).mean(axis=1)
    return float(np.max(size * means.var(axis=0, ddof=1)[varying] / traces.var(axis=(0, 1))[varying]))
