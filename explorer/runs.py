"""Long work, done a step at a time on a thread, for as long as a visitor is there to see it."""

import math
import threading
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, Generic, TypeVar

from explorer.turns import TURNS

T = TypeVar("T")

# A run pauses when its page has not asked for it for this long: a closed tab or a lost connection.
LEASE_SECONDS = 5.0
# How long a reply waits for a new run to finish, so that quick work arrives in one piece, and how long
# for its first item.
WAIT_FOR_ALL, WAIT_FOR_FIRST = 0.02, 0.12
# A run that was not that quick rests once, because its reply is several times slower beside a busy thread.
REST_SECONDS = 0.05
# How many steps one visitor may have under way, counting those of runs that were abandoned in mid-step.
STEPS_AT_ONCE = 3


class Run(Generic[T]):
    """The items that an iterator has yielded so far."""

    def __init__(
        self, key: Hashable, start: Callable[[], Iterable[T]], keep_all: bool, share: threading.Semaphore
    ) -> None:
        self.key = key
        self.items: list[T] = []
        self.count = self.goal = self.limit = self.more = 0
        self.exhausted = self.active = False
        self.error: Exception | None = None
        self._keep_all = keep_all
        self._steps = self._begin(start)
        self._share = share
        self._lease = self._spent = 0.0
        self._rest_at = time.monotonic() + WAIT_FOR_ALL
        self._changed = threading.Condition()

    @staticmethod
    def _begin(start: Callable[[], Iterable[T]]) -> Iterator[T]:
        yield from start()

    @property
    def unfinished(self) -> bool:
        return not self.exhausted and self.count < self.goal

    def resume(self) -> None:
        with self._changed:
            self._lease = time.monotonic() + LEASE_SECONDS
            if self.unfinished and not self.active:
                self.active = True
                threading.Thread(target=self._work, name="run", daemon=True).start()

    def pause(self) -> None:
        """Stops after the step in hand."""
        self._lease = 0.0

    def wait(self, until: float, items: float = math.inf) -> None:
        """Returns when the run rests, has that many items, or the clock reads `until`."""
        with self._changed:
            self._changed.wait_for(lambda: not self.active or self.count >= items, until - time.monotonic())

    def _work(self) -> None:
        while self._carry_on():
            if self.count and time.monotonic() > self._rest_at:
                self._rest_at = math.inf
                time.sleep(REST_SECONDS)
                continue
            if not self._share.acquire(timeout=0.2):
                continue
            with TURNS.take(self._spent, self._wanted) as granted:
                if granted:
                    self._step()
            self._share.release()

    def _step(self) -> None:
        began = time.monotonic()
        try:
            item = next(self._steps)
        except StopIteration:
            self.exhausted = True
        except Exception as error:  # Raised again in the page that asks for this run.
            self.error, self.exhausted = error, True
        else:
            self.items = [*self.items, item] if self._keep_all else [item]
            self.count += 1
        self._spent += time.monotonic() - began

    def _wanted(self) -> bool:
        return self.unfinished and time.monotonic() < self._lease

    def _carry_on(self) -> bool:
        with self._changed:
            self.active = self._wanted()
            self._changed.notify_all()
            return self.active


class Visit:
    """One visitor's runs. A `patient` visit waits for each to finish, which suits tests and scripts."""

    def __init__(self, patient: bool = False) -> None:
        self._patient = patient
        self._runs: dict[str, Run[Any]] = {}
        self._share = threading.Semaphore(STEPS_AT_ONCE)
        self.begin()

    def begin(self, more: int = 0, stopped: bool = False) -> None:
        """Starts a reply. `more` is how often the visitor has asked for the runs to go further."""
        self._more, self._stopped = more, stopped
        self._asked: dict[str, tuple[int, bool]] = {}
        self._began = time.monotonic()

    def stream(
        self,
        name: str,
        key: Hashable,
        start: Callable[[], Iterable[T]],
        *,
        steps: int,
        limit: int | None = None,
        keep_all: bool = True,
    ) -> list[T]:
        """The items of `start()` so far, perhaps none. The view is built again as more arrive.

        It stops at `steps` items, and each Continue adds as many again, up to `limit`. A new `key` abandons
        the old run. Without `keep_all`, the list holds only the latest item. A step should take about 0.1 s.
        """
        run = old = self._runs.get(name)
        if run is None or run.key != key:
            if run is not None:
                run.pause()
            run = self._runs[name] = Run(key, start, keep_all, self._share)
        run.limit = limit or steps
        if run.limit > steps:  # A run that cannot be extended must not pass the request on to later runs.
            run.more = max(run.more, self._more)
        run.goal = min(steps * (1 + run.more), run.limit)
        self._advance(run, new=run is not old)
        # Read before the items, so that a run is never called finished without its last item.
        self._asked[name] = (run.count, run.unfinished)
        if run.error is not None:
            raise run.error
        return run.items

    def compute(self, name: str, key: Hashable, work: Callable[[], T]) -> T | None:
        """The result of one slow call, or None while it is under way. It is kept until `key` changes."""
        items = self.stream(name, key, lambda: [work()], steps=1)
        return items[0] if items else None

    def _advance(self, run: Run[Any], new: bool) -> None:
        if self._stopped:
            run.pause()
            return
        run.resume()
        if new:
            run.wait(self._began + WAIT_FOR_ALL)
            run.wait(self._began + WAIT_FOR_FIRST, items=1)
        while self._patient and run.unfinished:
            run.resume()
            run.wait(time.monotonic() + 1)

    def end(self) -> dict[str, Any] | None:
        """Pauses the runs that this reply did not ask for, and reports on the others."""
        for name, run in self._runs.items():
            if name not in self._asked:
                run.pause()
        if not self._asked:
            return None
        runs = [(self._runs[name], *state) for name, state in self._asked.items()]
        done = [count / run.goal if unfinished else 1.0 for run, count, unfinished in runs]
        return {
            "unfinished": any(unfinished for _, _, unfinished in runs),
            "extendable": any(not run.exhausted and run.goal < run.limit for run, _, _ in runs),
            "done": sum(done) / len(done),
            "more": max(run.more for run, _, _ in runs),
        }

    def leave(self) -> None:
        """Drops every run, when the visitor moves to another page."""
        for run in self._runs.values():
            run.pause()
        self._runs = {}
