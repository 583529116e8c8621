"""Everything that the kernel reads and writes for one chain."""

from ddcrp._runtime.jit import inlined
from ddcrp._runtime.pointers import call
from ddcrp._runtime.structs import Struct, struct
from ddcrp.arrays import Floats, Ints, Longs

NOBODY = -1
LANES = 4


@struct
class State(Struct):
    """Customers are numbered in the sampler's order, and tables by their row in ``tables``."""

    n: int
    log_n: float
    sweeps: int
    # The chain's NumPy generator: the addresses of its next_double function and of its state.
    next_double: int
    generator: int
    # The addresses of the stages of a sweep, or 0 for those that are not used.
    bridge: int
    begin: int
    update: int
    regroup: int
    learn: int
    redraw_links: int
    # Likewise for the parts of an update that only some runs need.
    after_cut: int
    cross: int
    rebuild_blocks: int
    add_blocks: int
    settle_blocks: int

    # The likelihood. Dense rows are padded to ``stride``.
    # Sparse ones keep row i's values and words from row_starts[i] on.
    formula: int
    parameters: Floats
    width: int
    stride: int
    sparse: bool
    statistics: Floats
    row_starts: Longs
    row_words: Ints

    # The prior, either as running weights exp(−rate · gap), or stored in rows, heaviest first.
    log_alpha: float
    sequential: bool
    running: bool
    times: Floats
    least_gap: float
    rate: float
    # Whether every stored weight is 1.
    flat: bool
    starts: Longs
    ends: Longs
    columns: Ints
    weights: Floats
    totals: Floats

    # The links, where each is stored, and who links to each customer (a doubly linked list).
    links: Ints
    edges: Longs
    first_child: Ints
    next_sibling: Ints
    previous_sibling: Ints

    # The tables: statistics, log marginals, and a stack of unused rows.
    labels: Ints
    tables: Floats
    scores: Floats
    in_use: Ints
    rows_used: int
    unused: Ints
    n_tables: int
    # Whether far candidates are bounded instead of scored, and the largest overlap of any table.
    lazy: bool
    peak_overlap: float

    # The piece that is cut off: its statistics, its non-zero columns, and its customers.
    piece: Floats
    active: Ints
    n_active: int
    members: Ints
    n_members: int
    subtrees: Floats
    scratch: Floats
    # The table that it left, whether it was all of that table, and the log marginals of the two parts.
    old: int
    whole: bool
    own: float
    rest: float

    # Blocks: the spacing of the gates, the steps walked since it was chosen, and who is in which block.
    gates: int
    longest_row: int
    walked: int
    walks: int
    blocks: Ints
    block_parents: Ints
    # The last turn at which each block was in the piece, and the piece's part before and beyond the gates.
    turns: int
    block_turns: Longs
    region: Floats
    n_beyond: int

    # The candidate tables. Each has the weight mass · exp(offset).
    offered: Ints
    masses: Floats
    offsets: Floats
    log_odds: Floats
    odds: Floats
    merged: Floats
    lanes: Floats
    is_offered: Ints

    # Running weights: the tables by their latest customer, their pulls, and the skip lists.
    recent: Ints
    n_recent: int
    latest: Ints
    pulls: Floats
    nodes: Floats
    depths: Ints

    # Each table's customers in order, as a linked list.
    heads: Ints
    tails: Ints
    successors: Ints
    counts: Ints

    # Work is counted, not timed, so that a seed gives the same draws on any machine. A unit is 1 or 2 ns.
    work: int
    move_work: int
    # How many sweeps are made in place of one.
    repeats: int

    # Moves between partitions: how many to try a sweep, those known to work, and the sides of two tables.
    tries: float
    repertoire: Ints
    n_known: int
    moved: int
    table_weights: Floats
    side_weights: Floats
    fades: Floats
    sides: Ints
    proposed: Ints
    # Whether the links have yet to be drawn for a new partition or decay.
    stale: bool

    # Learning. A density is the address of a function, of the logarithm, or 0 for the default.
    learns_alpha: bool
    alpha_density: int
    log_normaliser: float
    log_decay: float
    decay_density: int
    decay_low: float
    decay_high: float
    decay_tries: float
    log_steps: Floats
    adapting: bool
    # For stored weights: a function that writes, for a decay parameter, the buffers that are not in use.
    reweigh: int
    buffer: int
    other_weights: Floats
    other_ends: Longs
    other_totals: Floats
    # For a window, which needs no such function.
    distances: Floats
    # Whether a bridge is being crossed, its log ratio so far, and whether the last one was undone.
    bridging: bool
    log_bridge: float
    undone: bool

    # For single steps: the log likelihood ratio of linking to each customer.
    log_ratios: Floats


@inlined
def uniform(s: State) -> float:
    return call(s.next_double, s.generator)


@inlined
def below(s: State, limit: int) -> int:
    """A whole number from 0 to ``limit − 1``."""
    return int(uniform(s) * limit)
