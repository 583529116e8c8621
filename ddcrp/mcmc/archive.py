"""Every draw's links, kept compactly: in memory while they are small, and in a temporary file after that."""

import tempfile
import threading
import weakref
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ddcrp.arrays import Ints, Longs

MEMORY_BYTES = 256 << 20
BLOCK_CELLS = 1 << 21


class _Block(NamedTuple):
    position: int
    draws: int
    dtype: np.dtype


class Archive:
    """Links are kept as offsets along the sampler's ``order``, which mostly fit in one byte."""

    def __init__(self, order: Longs, chains: int) -> None:
        self.order = order.astype(np.int32)
        self._blocks: list[list[_Block]] = [[] for _ in range(chains)]
        self._open(b"")

    def _open(self, content: bytes) -> None:
        self._lock = threading.Lock()
        self._file = tempfile.SpooledTemporaryFile(MEMORY_BYTES)  # noqa: SIM115
        self._file.write(content)
        weakref.finalize(self, self._file.close)

    def append(self, chain: int, offsets: Ints) -> None:
        packed = offsets.astype(np.min_scalar_type(-1 - max(int(offsets.max()), -1 - int(offsets.min()))))
        with self._lock:
            self._blocks[chain].append(_Block(self._file.seek(0, 2), len(packed), packed.dtype))
            self._file.write(packed.data)

    def links(self, chain: int, draws: Longs) -> Iterator[Ints]:
        """The links of these draws, which must be in order, in the caller's rows, a block at a time."""
        first = 0
        for block in self._blocks[chain]:
            wanted = draws[np.searchsorted(draws, first) : np.searchsorted(draws, first + block.draws)]
            if len(wanted):
                yield self.expand(self._read(block)[wanted - first])
            first += block.draws

    def expand(self, offsets: np.ndarray) -> Ints:
        """Offsets ``(..., N)`` as links, in the caller's rows."""
        n = len(self.order)
        links = offsets + np.arange(n, dtype=np.int32)
        if np.all(np.diff(self.order) > 0):
            return links
        return self.order[links.take(np.argsort(self.order), axis=-1)]

    def _read(self, block: _Block) -> np.ndarray:
        with self._lock:
            self._file.seek(block.position)
            content = self._file.read(block.draws * len(self.order) * block.dtype.itemsize)
        return np.frombuffer(content, block.dtype).reshape(block.draws, -1)

    def __getstate__(self) -> tuple[Any, ...]:
        with self._lock:
            self._file.seek(0)
            return self.order, self._blocks, self._file.read()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.order, self._blocks, content = state
        self._open(content)
