"""Timing a call, here or in a process of its own."""

import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple


class Cost(NamedTuple):
    result: Any
    seconds: float
    cpu_seconds: float
    peak_mb: int


def cost(call, *arguments, **options):
    """The peak is the whole process's, so far."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = call(*arguments, **options)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(result, time.perf_counter() - wall, time.process_time() - cpu, round(peak))


def apart(call, *arguments):
    """The result of a call made in a new process, so that any peak it measures is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(call, *arguments).result()
