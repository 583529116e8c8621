"""Shares the processor among visitors' long runs, a step at a time."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count


class Turns:
    """Lets `places` steps run at once. Of those waiting, the run that has had the least time goes first.

    A step that lasts longer than `patience` seconds gives up its place, so nobody waits behind a slow one.
    """

    def __init__(self, places: int, patience: float) -> None:
        self._places = places
        self._patience = patience
        self._tickets = count()
        self._waiting: set[tuple[float, int]] = set()
        self._running: dict[tuple[float, int], float] = {}
        self._changed = threading.Condition()

    @contextmanager
    def take(self, spent: float, wanted: Callable[[], bool]) -> Iterator[bool]:
        """Waits for a turn. Gives False, at once, if the step stops being `wanted` meanwhile."""
        with self._changed:
            ticket = (spent, next(self._tickets))
            self._waiting.add(ticket)
            while (granted := wanted()) and not self._is_next(ticket):
                self._changed.wait(self._patience / 2)
            self._waiting.remove(ticket)
            self._running[ticket] = time.monotonic()
            self._changed.notify_all()
        try:
            yield granted
        finally:
            with self._changed:
                del self._running[ticket]
                self._changed.notify_all()

    def _is_next(self, ticket: tuple[float, int]) -> bool:
        recent = time.monotonic() - self._patience
        return ticket == min(self._waiting) and sum(t > recent for t in self._running.values()) < self._places


# Python code runs on one core whatever the machine, so more places would only slow the replies.
TURNS = Turns(places=min(os.cpu_count() or 1, 4), patience=0.6)
