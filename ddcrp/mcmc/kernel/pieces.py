"""Finding the piece that a cut link leaves: the customer, and everyone whose links lead to it."""

from ddcrp.compiled import add_scaled, at, helper, inlined
from ddcrp.mcmc.kernel.state import NOBODY, State
from ddcrp.mcmc.kernel.tables import add_to_piece, clear_piece, spare


@inlined
def attach(s: State, i: int) -> None:
    parent = s.links[i]
    if parent != i:
        sibling = s.first_child[parent]
        s.previous_sibling[i], s.next_sibling[i], s.first_child[parent] = NOBODY, sibling, i
        s.previous_sibling[sibling if sibling != NOBODY else s.n] = i


@inlined
def detach(s: State, i: int) -> None:
    if s.links[i] != i:
        previous, following = s.previous_sibling[i], s.next_sibling[i]
        if previous != NOBODY:
            s.next_sibling[previous] = following
        else:
            s.first_child[s.links[i]] = following
        s.previous_sibling[following if following != NOBODY else s.n] = previous


@helper
def list_children(s: State) -> None:
    for i in range(s.n):
        s.first_child[i] = NOBODY
    for i in range(s.n):
        attach(s, i)


@inlined
def walk_piece(s: State, i: int) -> None:
    """Sum the piece of ``i``, list it in ``members``, and label it with the spare table."""
    members, labels, first_child, next_sibling, mark = (
        s.members,
        s.labels,
        s.first_child,
        s.next_sibling,
        spare(s),
    )
    clear_piece(s)
    members[0], next_sibling[i] = i, NOBODY
    visited, count = 0, 1
    while visited < count:
        m = members[visited]
        visited += 1
        labels[m] = mark
        add_to_piece(s, m)
        # Written without branches, which the shape of a random tree would defeat.
        members[count] = first_child[m]
        count += first_child[m] != NOBODY
        members[count] = next_sibling[m]
        count += next_sibling[m] != NOBODY
    s.n_members = count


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
