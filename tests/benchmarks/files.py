"""Reading and writing tables, and ``ddcrp fit`` from start to finish."""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

from ddcrp import datasets, files
from tests.saved_files import workbook


def _readings(rows, columns):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns)).round(4)).add_prefix("v")
    frame.insert(0, "date", pd.date_range("1800-01-01", periods=rows))
    return frame


def _saved_files():
    for rows in (100, 100_000):
        yield "CSV", _readings(rows, 4).to_csv(index=False).encode()
    long = _readings(100_000, 4)
    european = long.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y")
    yield "Semicolons, decimal commas, day first", european.encode()
    yield "xlsx", workbook(Data=[list(long), *long.assign(date=range(len(long))).to_numpy().tolist()])
    yield "CSV", _readings(100_000, 26).to_csv(index=False).encode()
    yield "CSV", _readings(300, 3000).to_csv(index=False).encode()


def reading():
    for kind, data in _saved_files():
        start = time.perf_counter()
        frame = files.read_table(data).frame
        read = time.perf_counter()
        files.to_csv(frame)
        written = time.perf_counter()
        tracemalloc.start()
        files.read_table(data)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield {
            "File": kind,
            "Rows × columns": f"{len(frame):,} × {frame.shape[1]:,}",
            "MB": round(len(data) / 1e6, 1),
            "Read (s)": round(read - start, 2),
            "Write (s)": round(written - read, 2),
            "Peak MB": round(peak / 1e6),
        }


def _run_command(frame):
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "in.csv"), Path(folder, "out.csv")
        frame.to_csv(source, index=False)
        start = time.perf_counter()
        arguments = [sys.executable, "-m", "ddcrp.cli", "fit", source, "--out", out]
        process = subprocess.Popen(arguments, stderr=subprocess.DEVNULL)
        usage = os.wait4(process.pid, 0)[2]
        return {
            "Seconds": round(time.perf_counter() - start, 1),
            "CPU seconds": round(usage.ru_utime + usage.ru_stime, 1),
            "Peak MB": round(usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)),
            "Tables": pd.read_csv(out)["table"].nunique(),
        }


def command():
    nile = datasets.nile().frame
    daily = datasets.segments(8000, 8, seed=0).frame.assign(time=pd.date_range("2000-01-01", periods=8000))
    _run_command(nile)  # Compiles the kernels, if need be.
    for name, frame in {"The Nile": nile, "8,000 days in 8 segments": daily}.items():
        yield {"File": name, **_run_command(frame)}


# The command goes first, because a child starts with its parent's peak memory.
TABLES = {"ddcrp fit, everything learned": command, "Reading and writing files": reading}
