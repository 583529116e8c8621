"""What the page says of the chains at each checkpoint: the caption, the equation and the readouts."""

import numpy as np

from ddcrp.files import counted
from ddcrp.partitions import canonical
from explorer.scenes.convergence.chains import (
    CHAINS,
    WARMUP,
    Checkpoint,
)
from explorer.scenes.convergence.diagnostics import series
from explorer.view import Readout, Tone
from explorer.view.equations import Equation, equation

# Chains that pass every check while this far from the exact posterior are stuck in the same place.
FOOLED = 0.3


def caption(point: Checkpoint, trace: str) -> str:
    found = point.diagnosis
    if point.sweep == 0:
        starts = len(np.unique(canonical(point.colours), axis=0))
        return f"Four chains start from {counted(starts, 'partition')}."
    if found is None:
        return f"Warming up. The first {WARMUP} sweeps still remember the start, so they are not counted."
    if found.converged and found.total_variation > FOOLED:
        return f"The checks pass, yet the chains are {found.total_variation:.2f} from exact. Run longer."
    if trace == "n_tables" and count_hides_disagreement(point):
        count = counted(int(point.traces["n_tables"][0, -1]), "table")
        return f"Since warm-up, every chain has had {count}. Yet they disagree on who sits together."
    return found.verdict


def count_hides_disagreement(point: Checkpoint) -> bool:
    """Whether the table count has not varied, though the chains flatly disagree about some pair."""
    if point.diagnosis is None:
        return False
    counts = point.traces["n_tables"][:, WARMUP:]
    return bool(np.ptp(counts) == 0 and np.ptp(point.diagnosis.together, axis=0).max() > 0.9)


def written(values: np.ndarray, form: str) -> list[str]:
    return ["–" if np.isnan(value) else "∞" if value > 1e6 else format(value, form) for value in values]


def live_equation(tab: str, run: list[Checkpoint], sweeps: np.ndarray) -> Equation:
    draws = [f"{CHAINS * max(0, sweep - WARMUP):,}" for sweep in sweeps]
    if tab == "exact":
        return equation(
            r"\text{Total variation} = \frac12 \sum_z {|P_\text{draws}(z) - P_\text{exact}(z)|} = #distance",
            distance=written(series(run, lambda d: d.total_variation), ".3f"),
        )
    if tab == "pairs":
        return equation(
            r"P(i \text{ with } j) \approx \frac{\text{draws that seat them together}}{#draws}", draws=draws
        )
    return equation(
        r"\hat{R} \approx \frac{\text{spread of all chains}}{\text{spread within one}} = #r \qquad"
        r"\frac{#draws \text{ draws}}{1 + 2 \sum \text{autocorrelations}} = #ess",
        r=written(series(run, lambda d: d.r_hat), ".2f"),
        ess=written(series(run, lambda d: d.ess), ",.0f"),
        draws=draws,
    )


def readouts(run: list[Checkpoint]) -> list[Readout]:
    states = series(
        run, lambda d: "No" if not d.converged else "Wrongly" if d.total_variation > FOOLED else "Yes", "–"
    )
    tones: dict[str, Tone] = {"Yes": "good", "–": "plain"}
    return [
        Readout("Worst R̂", written(series(run, lambda d: d.r_hat), ".2f")),
        Readout("Effective draws", written(series(run, lambda d: d.ess), ",.0f")),
        Readout("Converged?", states.tolist(), [tones.get(state, "bad") for state in states]),
    ]
