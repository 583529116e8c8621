"""How much work ``moves="auto"`` adds to a sweep. It is tuned in warm-up, and fixed after it.

Where single links mix well it adds little. Where the chains are slow or disagree it adds more, up to a
limit: moves between partitions for a sequential prior, and otherwise further sweeps.
"""

from collections.abc import Sequence

import numpy as np

from ddcrp.arrays import Floats
from ddcrp.mcmc.kernel.partitions.moves import MOST_KNOWN, Moves
from ddcrp.mcmc.kernel.record import TRACES
from ddcrp.mcmc.runner import Runner, SequentialRunner

_STAGES = 5
_SHORTEST_STAGE = 20
# Autocorrelation times, in draws, below which the effort falls and above which it rises.
_QUICK = 5.0
_SLOW = 10.0
_MOST_RISE = 5.0
# Limits on the added work, as an amount and as a share of a sweep's. The larger of each pair holds.
_LEAST_WORK = 1000
_LEAST_SHARE = 0.15
_MOST_WORK = 1_000_000
_MOST_SHARE = 0.6
# What a sweep costs beyond the scores that the kernel counts.
_WORK_A_CUSTOMER = 40
_WORK_A_PAIR = 0.6
_PASSES_IN_A_BRIDGE = 3


class Effort:
    def __init__(self, runners: Sequence[Runner], warmup: int, auto: bool) -> None:
        self._runners = runners
        self._moves: list[Moves] = [
            runner.moves for runner in runners if isinstance(runner, SequentialRunner)
        ]
        self._warmup = warmup
        self._auto = auto
        stages = min(_STAGES, max(1, warmup // _SHORTEST_STAGE))
        self._reviews = [warmup * stage // stages for stage in range(stages + 1)]
        #: The added work, as a share of a sweep's.
        self._share = _LEAST_SHARE
        self._sweeps_at_review = 0
        for runner in runners:
            runner.chain.warming_up = warmup > 0

    def next_stop(self, done: int, latest: int) -> int:
        """The draw at which a batch must end, so that no review is missed."""
        return min([latest, *(review for review in self._reviews if review > done)])

    def review(self, done: int, traces: list[Floats]) -> None:
        """Look back over the stage that ends after ``done`` draws, if one does."""
        if done not in self._reviews:
            return
        began = self._reviews[self._reviews.index(done) - 1]
        warming_up = done < self._warmup
        if self._auto and done >= _SHORTEST_STAGE:
            # The first stage starts far from the posterior, so only its second half says how chains mix.
            self._retune(np.concatenate(traces, axis=1)[:, began or done // 2 :])
        for runner in self._runners:
            runner.chain.warming_up = warming_up
            runner.chain.tables.work = 0
        for moves in self._moves:
            moves.work = 0
            if began == 0 and warming_up:
                moves.n_known = 0
        if self._moves and not warming_up:
            self._pool_known_moves()

    def _retune(self, traces: Floats) -> None:
        watched = ["log_marginal", "n_tables", "largest_table", "fingerprint"]
        if not self._moves:
            watched.append("log_decay")
        slowness = _autocorrelation_time(traces[..., [TRACES.index(name) for name in watched]])
        slowness *= self._runners[0].caution
        link_work, move_work = self._work_a_sweep()
        if slowness > _SLOW:
            rise = min((1.25 * slowness / _SLOW) ** 2, _MOST_RISE)
            self._share = max(self._share, move_work / link_work) * rise
        elif slowness < _QUICK:
            self._share /= 2
        self._share = np.clip(self._share, _LEAST_SHARE, max(_MOST_SHARE, _MOST_WORK / link_work))
        for moves in self._moves:
            if moves.tries:
                wanted = max(self._share * link_work, _LEAST_WORK)
                moves.tries = max(1.0, moves.tries * wanted / max(move_work, moves.tries))
        if not self._moves:
            for runner in self._runners:
                runner.repeats = 1 + int(self._share)

    def _work_a_sweep(self) -> tuple[float, float]:
        """The mean work of the links and of the moves, since the last review."""
        first = self._runners[0]
        chain = first.chain
        sweeps = (chain.sweeps - self._sweeps_at_review) * len(self._runners)
        self._sweeps_at_review = chain.sweeps
        scores = sum(runner.chain.tables.work for runner in self._runners) / sweeps
        move_work = sum(moves.work for moves in self._moves) / sweeps
        pairs = np.sum(chain.weights.ends - chain.weights.starts[:-1])
        if first.learner.learning.joint_tries and not self._moves:
            pairs *= 1 + _PASSES_IN_A_BRIDGE
        return scores - move_work + _WORK_A_CUSTOMER * chain.n + _WORK_A_PAIR * pairs, move_work

    def _pool_known_moves(self) -> None:
        """Give every chain the moves that any of them found."""
        pool = np.concatenate([moves.known[: min(moves.n_known, MOST_KNOWN)] for moves in self._moves])
        pool = pool[:: 1 + len(pool) // MOST_KNOWN]
        for moves in self._moves:
            moves.known[: len(pool)] = pool
            moves.n_known = len(pool)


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
