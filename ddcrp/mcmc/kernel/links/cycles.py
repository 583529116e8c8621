"""A sweep of a prior with cycles: cut each customer's link in turn, and draw it again."""

import numpy as np

from ddcrp._runtime.jit import inlined, stage
from ddcrp._runtime.structs import Struct, struct
from ddcrp.mcmc.kernel.chain import Chain, rebuild_is_due
from ddcrp.mcmc.kernel.links.blocks import Blocks, add_blocks, rebuild_blocks, settle_blocks
from ddcrp.mcmc.kernel.links.draw import PLAIN, Draw, draw_link, seat_piece
from ddcrp.mcmc.kernel.links.far import reset_ceiling
from ddcrp.mcmc.kernel.links.forest import NO_GATES, Forest, attach, detach, list_children, walk_piece
from ddcrp.mcmc.kernel.tables import rebuild_tables, score_parts, spare
from ddcrp.mcmc.kernel.weights import Weights


@struct
class CycleSweep(Struct):
    draw: Draw
    forest: Forest
    blocks: Blocks

    def __init__(self, chain: Chain) -> None:
        self.draw = Draw(chain)
        self.forest = Forest(chain.n)
        self.blocks = Blocks(chain.n, chain.tables.rows, int(np.diff(chain.weights.starts).max()))


@stage
def sweep_with_cycles(chain: Chain, sweep: CycleSweep) -> None:
    if rebuild_is_due(chain):
        rebuild(chain, sweep)
    reset_ceiling(sweep.draw.ceiling, chain.tables)
    for i in range(chain.n):
        cut(chain, sweep, i, chain.weights.ends[i])
        relink(chain, sweep, chain.weights, i)
    chain.sweeps += 1


@stage
def rebuild(chain: Chain, sweep: CycleSweep) -> None:
    """Work out afresh everything that follows from the links and the labels."""
    rebuild_tables(chain.tables)
    list_children(sweep.forest, chain.links)
    rebuild_blocks(sweep.blocks, chain, sweep.forest)


@inlined
def cut(chain: Chain, sweep: CycleSweep, i: int, row_end: int) -> None:
    """Take the piece of ``i`` from its table, and score the two parts."""
    tables = chain.tables
    source = tables.labels[i]
    take_piece(chain, sweep, i, row_end)
    # If the old target is in the piece, the link was on the table's cycle, and the cut has split nothing.
    score_parts(tables, source, tables.labels[chain.links.targets[i]] != source)


@stage
def take_piece(chain: Chain, sweep: CycleSweep, i: int, row_end: int) -> None:
    """Make the piece ``i`` and everyone whose links lead to it.

    Those of them in its row, up to the edge ``row_end``, get the spare table's label.
    """
    blocks = sweep.blocks
    detach(sweep.forest, i, chain.links.targets[i])
    walk_piece(sweep.forest, chain.tables, i, spare(chain.tables), blocks.gates)
    blocks.cuts += 1
    blocks.customers_cut += sweep.forest.n_visited
    if blocks.gates != NO_GATES:
        add_blocks(blocks, chain, sweep.forest, i, row_end)


@inlined
def relink(chain: Chain, sweep: CycleSweep, weights: Weights, i: int) -> None:
    """Draw a new link for ``i``, and seat its piece."""
    drawn = draw_link(chain, sweep.draw, weights, i, PLAIN)
    settle(chain, sweep, i, seat_piece(chain.tables, sweep.draw.ceiling, drawn))


@stage
def settle(chain: Chain, sweep: CycleSweep, i: int, home: int) -> None:
    """Attach ``i`` to its new target, and give its piece the label of its home."""
    forest = sweep.forest
    if sweep.blocks.gates != NO_GATES:
        settle_blocks(sweep.blocks, chain, forest, i, home)
    attach(forest, i, chain.links.targets[i])
    labels = chain.tables.labels
    for customer in forest.visited[: forest.n_visited]:
        labels[customer] = home
