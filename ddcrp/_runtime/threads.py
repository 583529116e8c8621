"""Work on several chains at once. Compiled code releases the GIL."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def on_threads(work: Callable[[int], T], chains: int) -> list[T]:
    """``work(chain)`` for each chain, in order."""
    if chains == 1:
        return [work(0)]
    with ThreadPoolExecutor(min(chains, os.cpu_count() or 1)) as threads:
        return list(threads.map(work, range(chains)))
