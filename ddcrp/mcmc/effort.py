"""How much work ``moves="auto"`` adds to a sweep. It is tuned in warm-up, and fixed after it.

Where single links mix well it adds little. Where the chains are slow or disagree it adds more, up to a
limit: moves between partitions for a sequential prior, and otherwise further sweeps.
"""

import numpy as np

from ddcrp.arrays import Floats
from ddcrp.mcmc.kernel.moves import MOVE_FIELDS, REPERTOIRE
from ddcrp.mcmc.kernel.record import TRACES
from ddcrp.mcmc.kernel.state import State

_STAGES = 5
_SHORTEST_STAGE = 20
# Autocorrelation times, in draws, below which the effort falls and above which it rises.
_QUICK, _SLOW = 5.0, 10.0
_MOST_RISE = 5.0
# With cycles, a few slow tables hide among many quick ones, and a further sweep is seldom wasted.
_CAUTION_WITH_CYCLES = 2.0
# Limits on the added work, as an amount and as a share of a sweep's. The larger of each pair holds.
_LEAST_WORK, _LEAST_SHARE = 1000, 0.15
_MOST_WORK, _MOST_SHARE = 1_000_000, 0.6
# What a sweep costs beyond the scores that the kernel counts.
_WORK_A_CUSTOMER, _WORK_A_PAIR, _PASSES_IN_A_BRIDGE = 40, 0.6, 3
_FIRST_TRIES = 8.0


class Effort:
    def __init__(self, states: list[State], warmup: int, auto: bool) -> None:
        self._states, self._warmup, self._auto = states, warmup, auto
        stages = min(_STAGES, max(1, warmup // _SHORTEST_STAGE))
        self._reviews = [warmup * stage // stages for stage in range(stages + 1)]
        self._share, self._sweeps = _LEAST_SHARE, 0
        for s in states:
            s.adapting, s.tries, s.repeats = warmup > 0, _FIRST_TRIES, 1

    def next_stop(self, done: int, latest: int) -> int:
        return min([latest, *(review for review in self._reviews if review > done)])

    def review(self, done: int, traces: list[Floats]) -> None:
        """Look back over the stage that ends after ``done`` draws, if one does."""
        if done not in self._reviews:
            return
        began = self._reviews[self._reviews.index(done) - 1]
        if self._auto and done >= _SHORTEST_STAGE:
            # The first stage starts far from the posterior, so only its second half says how chains mix.
            self._retune(np.concatenate(traces, axis=1)[:, began or done // 2 :])
        if self._states[0].regroup and done == self._warmup:
            self._pool_repertoires()
        for s in self._states:
            s.adapting, s.work, s.move_work = done < self._warmup, 0, 0
            if began == 0 and s.adapting:
                s.n_known = 0

    def _retune(self, traces: Floats) -> None:
        first = self._states[0]
        watched = ["log_marginal", "n_tables", "largest_table", "fingerprint"] + ["log_decay"] * (
            not first.sequential
        )
        slowness = _autocorrelation_time(traces[..., [TRACES.index(name) for name in watched]])
        slowness *= 1 if first.sequential else _CAUTION_WITH_CYCLES
        links, moves = self._work_a_sweep()
        if slowness > _SLOW:
            self._share = max(self._share, moves / links) * min((1.25 * slowness / _SLOW) ** 2, _MOST_RISE)
        elif slowness < _QUICK:
            self._share /= 2
        self._share = np.clip(self._share, _LEAST_SHARE, max(_MOST_SHARE, _MOST_WORK / links))
        for s in self._states:
            if s.regroup:
                s.tries = max(1.0, s.tries * max(self._share * links, _LEAST_WORK) / max(moves, s.tries))
            elif not s.sequential:
                s.repeats = 1 + int(self._share)

    def _work_a_sweep(self) -> tuple[float, float]:
        """The mean work of the links and of the moves, since the last review."""
        s = self._states[0]
        sweeps, self._sweeps = s.sweeps - self._sweeps, s.sweeps
        total, moves = np.mean([(chain.work, chain.move_work) for chain in self._states], axis=0) / sweeps
        pairs = np.sum(s.ends[: s.n] - s.starts[: s.n]) * (1 + _PASSES_IN_A_BRIDGE * bool(s.bridge))
        return total - moves + _WORK_A_CUSTOMER * s.n + _WORK_A_PAIR * pairs, moves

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
    traces = traces[..., np.ptp(traces, axis=(0, 1)) > 1e-9 * np.abs(traces).max(axis=(0, 1))]
    chains, draws, count = traces.shape
    if count == 0:
        return 0.0

    def by_batches(batches: int) -> float:
        size = draws // batches
        means = traces[:, -size * batches :].reshape(chains * batches, size, count).mean(axis=1)
        return float(np.max(size * means.var(axis=0, ddof=1) / traces.var(axis=(0, 1))))

    # Whole chains show slower parts than short batches can, but are few, and so are trusted less.
    return max(by_batches(4), by_batches(1) / 2 if chains > 1 else 0.0)
