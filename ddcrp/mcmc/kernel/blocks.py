"""A short cut through large pieces, for priors with cycles.

Every so many customers is a *gate*. A gate's *block* is the customers whose links reach it before any other
gate, and its statistics are kept summed. Blocks form a forest of their own, so a walk visits customers
only as far as the first gates, and whole blocks from there on: about 2√size steps in place of size.

Node ``n + 1 + g`` of the child lists is gate ``g``'s block, and block ``n`` is those who reach no gate.
"""

from ddcrp._runtime.jit import inlined
from ddcrp._runtime.pointers import add_scaled, at
from ddcrp.arrays import Floats
from ddcrp.mcmc.kernel.pieces import NO_GATES, attach, detach, is_gate, walk_piece
from ddcrp.mcmc.kernel.state import NOBODY, State
from ddcrp.mcmc.kernel.tables import spare

_LEAST_MEAN_PIECE = 20


@inlined
def _sums(s: State, block: int) -> Floats:
    return at(s.subtrees, block * s.stride)


@inlined
def _hang(s: State, gate: int) -> None:
    s.block_parents[gate] = s.blocks[s.links[gate]]
    attach(s, s.n + 1 + gate, s.n + 1 + s.block_parents[gate])


def rebuild_blocks(s: State) -> float:
    """Space the gates to suit the pieces that were walked since the last time, and sum their blocks."""
    size = s.walked // max(1, s.walks)
    s.gates = NO_GATES
    if size >= max(_LEAST_MEAN_PIECE, s.longest_row // 4):
        s.gates = 7
        while s.gates * s.gates < size // 2:
            s.gates = 2 * s.gates + 1
        for i in range(s.n + 1):
            s.blocks[i], s.first_child[s.n + 1 + i] = s.n, NOBODY
        for gate in range(s.gates, s.n, s.gates + 1):
            detach(s, gate, s.links[gate])
            walk_piece(s, gate, s.labels[gate], s.gates)
            attach(s, gate, s.links[gate])
            add_scaled(_sums(s, gate), s.piece, s.piece, 0.0, s.stride)
            for k in range(s.n_members):
                s.blocks[s.members[k]] = s.members[k] if is_gate(s.members[k], s.gates) else gate
        for gate in range(s.gates, s.n, s.gates + 1):
            _hang(s, gate)
    s.walked = s.walks = 0
    return 0.0


def add_blocks(s: State, i: int) -> float:
    """Finish a walk that stopped at gates: add the blocks beyond, and label their neighbours of ``i``."""
    n, queue, members, blocks, count = s.n, s.counts, s.members, s.blocks, 0
    add_scaled(s.region, s.piece, s.piece, 0.0, s.stride)
    if not is_gate(i, s.gates):
        add_scaled(_sums(s, blocks[i]), _sums(s, blocks[i]), s.piece, -1.0, s.stride)
    for k in range(s.n_members):
        m = members[k]
        if is_gate(m, s.gates):
            detach(s, n + 1 + m, n + 1 + s.block_parents[m])
            queue[count] = n + 1 + m
            count += k > 0
        else:
            blocks[m] = n
    visited, s.turns = 0, s.turns + 1
    while visited < count:
        node = queue[visited]
        visited += 1
        s.block_turns[node - n - 1] = s.turns
        add_scaled(s.piece, s.piece, _sums(s, node - n - 1), 1.0, s.stride)
        queue[count] = s.first_child[node]
        count += s.first_child[node] != NOBODY
        queue[count] = s.next_sibling[node]
        count += s.next_sibling[node] != NOBODY
    s.walked += count * s.gates
    s.n_beyond = 0
    if count:
        found, mark = 0, spare(s)
        for e in range(s.starts[i], max(s.ends[i], s.other_ends[i])):
            queue[found] = s.columns[e]
            found += s.block_turns[blocks[s.columns[e]]] == s.turns
        for k in range(found):
            s.labels[queue[k]] = mark
        s.n_beyond = found
    return 0.0


def settle_blocks(s: State, i: int, home: int) -> float:
    """Put the walked customers in a block, once the link of ``i`` is drawn but before it is attached."""
    members, blocks = s.members, s.blocks
    block = i if is_gate(i, s.gates) else blocks[s.links[i]]
    if block != i:
        add_scaled(_sums(s, block), _sums(s, block), s.region, 1.0, s.stride)
    for k in range(s.n_members - 1, -1, -1):
        if not is_gate(members[k], s.gates):
            blocks[members[k]] = block
    for k in range(s.n_members):
        if is_gate(members[k], s.gates):
            _hang(s, members[k])
    for k in range(s.n_beyond):
        s.labels[s.counts[k]] = home
    if home != s.old:
        walk_piece(s, i, home, NO_GATES)
    return 0.0
