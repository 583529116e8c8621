"""Opening the results that version 0.1.0 pickled, when each family had a bound class of its own."""

from typing import Any

from ddcrp.likelihoods import bernoulli, diagonal, gaussian, known_variance, multinomial, poisson
from ddcrp.likelihoods.bound import Bound


class _OldBound:
    """Turns into a `Bound` as it is unpickled. The statistics and parameters have kept their layout."""

    def __setstate__(self, old: dict[str, Any]) -> None:
        kept = ("n", "columns", "observed", "parameters", "statistics", "constants")
        state = {name: old[name] for name in kept}
        state["units"] = (old["centre"], old.get("unit", old.get("sd"))) if "centre" in old else None
        kind = Bound
        if "concentration" in old:
            state["likelihood"] = multinomial.Multinomial(old["concentration"])
            kind = multinomial.SparseBound
        elif "a" in old:
            state["likelihood"] = bernoulli.Bernoulli(old["a"], old["b"])
        else:
            state["likelihood"] = old.get("likelihood", diagonal.DiagonalGaussian())
        vars(self).update(state)
        self.__class__ = kind  # type: ignore[assignment]


for _module, _name in (
    (bernoulli, "_BoundBernoulli"),
    (diagonal, "_BoundDiagonal"),
    (gaussian, "_BoundGaussian"),
    (known_variance, "_BoundKnownVariance"),
    (multinomial, "_BoundMultinomial"),
    (poisson, "_BoundPoisson"),
):
    setattr(_module, _name, _OldBound)
