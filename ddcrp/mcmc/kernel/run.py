"""Running a chain: what happens from one draw to the next.

Each function fills ``offsets`` ``(draws, N)`` and ``traces`` ``(draws, len(TRACES))``, and makes
``sweeps`` sweeps for each draw.
"""

from ddcrp._runtime.jit import kernel
from ddcrp.arrays import Floats, Ints
from ddcrp.mcmc.kernel.chain import Chain
from ddcrp.mcmc.kernel.learning.bridge import cross_bridge
from ddcrp.mcmc.kernel.learning.carry import carry_links
from ddcrp.mcmc.kernel.learning.learn import learn
from ddcrp.mcmc.kernel.learning.trial import Learning, take_up_start
from ddcrp.mcmc.kernel.links.cycles import CycleSweep, sweep_with_cycles
from ddcrp.mcmc.kernel.links.sequential import SequentialSweep, sweep_in_order
from ddcrp.mcmc.kernel.links.within_tables import draw_links_within_tables
from ddcrp.mcmc.kernel.partitions.moves import Moves, regroup
from ddcrp.mcmc.kernel.record import Tally, record
from ddcrp.mcmc.kernel.regions.dishes import Dishes, learn_gamma
from ddcrp.mcmc.kernel.regions.record import Numbering, record_regions
from ddcrp.mcmc.kernel.regions.split_merge import RegionMoves, split_or_merge_regions
from ddcrp.mcmc.kernel.regions.step import cross_bridge_with_regions, sweep_regions


@kernel
def run_sequential(
    chain: Chain,
    sweep: SequentialSweep,
    moves: Moves,
    learning: Learning,
    tally: Tally,
    sweeps: int,
    offsets: Ints,
    traces: Floats,
) -> None:
    """For a prior under which every link goes back in time."""
    for draw in range(len(offsets)):
        for _ in range(sweeps):
            take_up_start(chain, learning)
            sweep_in_order(chain, sweep)
            regrouped = regroup(chain, moves)
            reweighed = learn(chain, learning)
            # Those two summed the links out. Under running weights, so did the sweep.
            if regrouped or reweighed or chain.weights.running:
                draw_links_within_tables(chain, sweep.earlier)
            carry_links(chain, learning)
        record(chain, tally, offsets[draw], traces[draw])


@kernel
def run_with_cycles(
    chain: Chain,
    sweep: CycleSweep,
    learning: Learning,
    tally: Tally,
    sweeps: int,
    offsets: Ints,
    traces: Floats,
) -> None:
    """For any other prior."""
    for draw in range(len(offsets)):
        for _ in range(sweeps):
            take_up_start(chain, learning)
            sweep_with_cycles(chain, sweep)
            cross_bridge(chain, sweep, learning)
            learn(chain, learning)
        record(chain, tally, offsets[draw], traces[draw])


@kernel
def run_regions(
    chain: Chain,
    sweep: CycleSweep,
    dishes: Dishes,
    moves: RegionMoves,
    learning: Learning,
    tally: Tally,
    numbering: Numbering,
    sweeps: int,
    offsets: Ints,
    traces: Floats,
    labels: Ints,
) -> None:
    """For `ddcrp.Regions`, over any prior. It also fills ``labels`` ``(draws, N)`` with the regions."""
    for draw in range(len(offsets)):
        for _ in range(sweeps):
            take_up_start(chain, learning)
            sweep_regions(chain, sweep, dishes)
            cross_bridge_with_regions(chain, sweep, dishes, learning)
            split_or_merge_regions(chain, dishes, moves)
            learn(chain, learning)
            learn_gamma(chain, dishes)
        record(chain, tally, offsets[draw], traces[draw])
        record_regions(chain, dishes, numbering, labels[draw], traces[draw])
