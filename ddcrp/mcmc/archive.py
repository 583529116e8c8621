"""Every draw's links, kept compactly: in memory while they are small, and in temporary files after that."""

import tempfile
import weakref
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ddcrp.arrays import Ints, Longs

MEMORY_BYTES = 256 << 20
#: No more links than this are made or read at a time, in each chain.
BLOCK_CELLS = 1 << 21


class _File:
    """A temporary file that is written once, and goes when the last block in it does."""

    def __init__(self, blocks: list[np.ndarray]) -> None:
        self.handle = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self.handle.close)
        self.handle.writelines(block.data for block in blocks)
        self.handle.flush()


class _OnDisk:
    """A block in a file. It is read by mapping, because forked processes share a file's position."""

    def __init__(self, file: _File, position: int, block: np.ndarray) -> None:
        self._file = file
        self._position = position
        self._shape = block.shape
        self._dtype = block.dtype

    def __len__(self) -> int:
        return self._shape[0]

    def __getitem__(self, draws: Any) -> np.ndarray:
        return np.array(np.memmap(self._file.handle, self._dtype, "r", self._position, self._shape)[draws])

    def __reduce__(self) -> tuple[Any, ...]:
        return np.asarray, (self[:],)


class Archive:
    """Links are kept as offsets along the sampler's ``order``, which mostly fit in one byte.

    A second archive keeps the labels of regions, which are small numbers too.
    """

    def __init__(self, order: Longs, chains: int) -> None:
        self.order = order.astype(np.int32)
        #: Each chain's blocks of draws.
        self._blocks: list[list[Any]] = [[] for _ in range(chains)]
        self._bytes_in_memory = 0

    def append(self, chain: int, offsets: Ints) -> None:
        """Keep the next draws of a chain, ``(draws, N)``."""
        packed = offsets.astype(np.min_scalar_type(-1 - max(int(offsets.max()), -1 - int(offsets.min()))))
        self._blocks[chain].append(packed)
        self._bytes_in_memory += packed.nbytes
        if self._bytes_in_memory > MEMORY_BYTES:
            self._move_to_disk()

    def _move_to_disk(self) -> None:
        places = [
            (blocks, k)
            for blocks in self._blocks
            for k in range(len(blocks))
            if isinstance(blocks[k], np.ndarray)
        ]
        file = _File([blocks[k] for blocks, k in places])
        position = 0
        for blocks, k in places:
            block = blocks[k]
            blocks[k] = _OnDisk(file, position, block)
            position += block.nbytes
        self._bytes_in_memory = 0

    def links(self, chain: int, draws: Longs) -> Iterator[Ints]:
        """The links of these draws, in the caller's rows."""
        return map(self.expand, self.read(chain, draws))

    def read(self, chain: int, draws: Longs) -> Iterator[np.ndarray]:
        """What was appended for these draws, which must be in order.

        It comes a few draws at a time, divided in the same way however the run was.
        """
        blocks = self._blocks[chain]
        firsts = np.cumsum([0, *map(len, blocks)])
        step = max(1, BLOCK_CELLS // len(self.order))
        for wanted in np.split(draws, range(step, len(draws), step)):
            homes = np.searchsorted(firsts, wanted, side="right") - 1
            parts = [blocks[home][wanted[homes == home] - firsts[home]] for home in np.unique(homes)]
            yield np.concatenate(parts)

    def expand(self, offsets: np.ndarray) -> Ints:
        """Offsets ``(..., N)`` as links, in the caller's rows."""
        n = len(self.order)
        links = offsets + np.arange(n, dtype=np.int32)
        if np.all(np.diff(self.order) > 0):
            return links
        return self.order[links.take(np.argsort(self.order), axis=-1)]

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, tuple):  # Version 0.1.0 kept all the blocks in one string of bytes.
            order, chains, content = state
            blocks = [[block.read(content, len(order)) for block in chain] for chain in chains]
            state = {"order": order, "_blocks": blocks, "_bytes_in_memory": len(content)}
        vars(self).update(state)


class _Block(NamedTuple):
    """Where a block lies in an archive that version 0.1.0 pickled."""

    position: int
    draws: int
    dtype: np.dtype

    def read(self, content: bytes, n: int) -> np.ndarray:
        return np.frombuffer(content, self.dtype, self.draws * n, self.position).reshape(self.draws, n)
