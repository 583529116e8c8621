import itertools
import threading

import pytest

from explorer import runs
from explorer.runs import Visit
from explorer.turns import Turns


def ask(visit, key="a", start=itertools.count, more=0, stopped=False, **options):
    visit.begin(more, stopped)
    items = visit.stream("run", key, start, **{"steps": 3, "limit": 7, **options})
    return items, visit.end()


def gated(gate, entered):
    """Each step says that it has begun, and then waits for the gate."""

    def steps():
        for step in itertools.count():
            entered.release()
            assert gate.acquire(timeout=30)
            yield step

    return steps


def join_workers():
    for thread in threading.enumerate():
        if thread.name == "run":
            thread.join(30)


def test_a_run_stops_at_its_goal_and_continues_to_its_limit():
    visit = Visit(patient=True)
    assert ask(visit) == ([0, 1, 2], {"unfinished": False, "extendable": True, "done": 1, "more": 0})
    assert ask(visit, more=1)[0] == [0, 1, 2, 3, 4, 5]
    assert ask(visit)[1]["more"] == 1, "a change that keeps the run keeps its length"
    items, state = ask(visit, more=1000)
    assert (items, state["extendable"]) == (list(range(7)), False)


def test_only_the_latest_item_can_be_kept():
    assert ask(Visit(patient=True), keep_all=False)[0] == [2]


def test_a_result_is_computed_once_for_a_key():
    visit, calls = Visit(patient=True), itertools.count()
    assert [visit.compute("slow", key, lambda: next(calls)) for key in "aab"] == [0, 0, 1]


@pytest.mark.parametrize("leave", ["new key", "stop", "not asked for", "another page"])
def test_a_run_that_is_left_takes_no_further_step(leave):
    gate, entered, visit = threading.Semaphore(0), threading.Semaphore(0), Visit()
    items, state = ask(visit, start=gated(gate, entered))
    assert (items, state["unfinished"]) == ([], True)
    assert entered.acquire(timeout=30)
    {
        "new key": lambda: ask(visit, key="b"),
        "stop": lambda: ask(visit, stopped=True),
        "not asked for": lambda: (visit.begin(), visit.end()),
        "another page": visit.leave,
    }[leave]()
    gate.release(5)
    join_workers()
    assert not entered.acquire(blocking=False)


def test_a_run_that_nobody_polls_does_no_work(monkeypatch):
    monkeypatch.setattr(runs, "LEASE_SECONDS", 0)
    assert ask(Visit())[0] == []


def test_a_dragged_slider_cannot_pile_up_slow_steps(monkeypatch):
    monkeypatch.setattr(runs, "TURNS", Turns(places=99, patience=1))
    gate, entered, visit = threading.Semaphore(0), threading.Semaphore(0), Visit()
    for key in range(10):
        ask(visit, key, gated(gate, entered))
        assert key >= runs.STEPS_AT_ONCE or entered.acquire(timeout=30)
    assert not entered.acquire(blocking=False)
    visit.leave()
    gate.release(10)
    join_workers()


def test_one_visitors_slow_steps_do_not_hold_up_another(monkeypatch):
    monkeypatch.setattr(runs, "TURNS", Turns(places=1, patience=0.05))
    gate, entered, slow = threading.Semaphore(0), threading.Semaphore(0), Visit()
    ask(slow, start=gated(gate, entered))
    assert entered.acquire(timeout=30)
    assert ask(Visit(patient=True))[0] == [0, 1, 2]
    assert ask(slow, stopped=True)[0] == []
    gate.release()
    join_workers()


def test_an_error_in_a_step_reaches_the_page():
    with pytest.raises(ValueError, match="invalid literal"):
        ask(Visit(patient=True), start=lambda: map(int, "12x"))
