"""Finding the piece that a cut link leaves: the customer, and everyone whose links lead to it."""

from ddcrp._runtime.jit import helper, inlined
from ddcrp._runtime.pointers import add_scaled, at
from ddcrp.mcmc.kernel.state import NOBODY, State
from ddcrp.mcmc.kernel.tables import add_to_piece, clear_piece

NO_GATES = -1


@inlined
def attach(s: State, node: int, parent: int) -> None:
    if parent != node:
        sibling = s.first_child[parent]
        s.previous_sibling[node], s.next_sibling[node], s.first_child[parent] = NOBODY, sibling, node
        s.previous_sibling[sibling if sibling != NOBODY else s.n] = node


@inlined
def detach(s: State, node: int, parent: int) -> None:
    if parent != node:
        previous, following = s.previous_sibling[node], s.next_sibling[node]
        if previous != NOBODY:
            s.next_sibling[previous] = following
        else:
            s.first_child[parent] = following
        s.previous_sibling[following if following != NOBODY else s.n] = previous
    s.next_sibling[node] = NOBODY


@helper
def list_children(s: State) -> None:
    for i in range(s.n):
        s.first_child[i] = NOBODY
    for i in range(s.n):
        attach(s, i, s.links[i])


@inlined
def is_gate(i: int, gates: int) -> bool:
    """Every 2ᵏ-th customer is a gate, where ``gates`` is 2ᵏ − 1."""
    return (i + 1) & gates == 0


@helper
def walk_piece(s: State, i: int, label: int, gates: int) -> None:
    """Sum, label and list in ``members`` the piece of a detached customer, without entering gates."""
    members, labels, first_child, next_sibling = s.members, s.labels, s.first_child, s.next_sibling
    clear_piece(s)
    members[0], visited, count = i, 0, 1
    while visited < count:
        m = members[visited]
        labels[m] = label
        # Written without branches, which the shape of a random tree would defeat.
        members[count] = next_sibling[m]
        count += next_sibling[m] != NOBODY
        if not is_gate(m, gates) or visited == 0:
            add_to_piece(s, m)
            members[count] = first_child[m]
            count += first_child[m] != NOBODY
        visited += 1
    s.n_members = count
    s.walked, s.walks = s.walked + count, s.walks + 1


@helper
def sum_subtrees(s: State) -> None:
    """Every customer's piece, in one backward pass. A forward sweep changes none before its turn."""
    subtrees, stride = s.subtrees, s.stride
    add_scaled(subtrees, s.statistics, s.statistics, 0.0, s.n * stride)
    for i in range(s.n - 1, 0, -1):
        if s.links[i] != i:
            parent = at(subtrees, s.links[i] * stride)
            add_scaled(parent, parent, at(subtrees, i * stride), 1.0, stride)


@inlined
def recall_piece(s: State, i: int) -> None:
    subtree = at(s.subtrees, i * s.stride)
    add_scaled(s.piece, subtree, subtree, 0.0, s.stride)
