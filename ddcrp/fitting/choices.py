"""What a user may decide about the model. Whatever is left as None is chosen from the table."""

from dataclasses import dataclass, fields

from ddcrp import decays, likelihoods
from ddcrp._runtime import checks

DECAYS: dict[str, type[decays.Decay]] = {
    "exponential": decays.Exponential,
    "window": decays.Window,
    "logistic": decays.Logistic,
    "constant": decays.Constant,
}
LIKELIHOODS: dict[str, type[likelihoods.Likelihood]] = {
    "gaussian": likelihoods.Gaussian,
    "diagonal": likelihoods.DiagonalGaussian,
    "poisson": likelihoods.Poisson,
    "bernoulli": likelihoods.Bernoulli,
    "multinomial": likelihoods.Multinomial,
}


@dataclass(frozen=True, repr=False)
class Choices:
    """What the user has decided. The distance comes from at most one of the first four.

    Attributes
    ----------
    time : str, optional
        A column of numbers or dates.
    coords : tuple of str, optional
        Columns of positions, between which distances are straight lines.
    latlon : tuple of str, optional
        The columns of latitude and longitude, in degrees.
    row_order : bool
        Whether the order of the rows stands for time.
    two_way : bool
        Whether links in time may go forwards as well as back.
    values : tuple of str, optional
        The columns to cluster.
    decay : str, optional
        A key of `DECAYS`.
    scale : float, optional
        The decay's width, scale or midpoint. It is learned unless given.
    alpha : float, optional
        The weight of a self-link. It is learned unless given.
    likelihood : str, optional
        A key of `LIKELIHOODS`.
    """

    time: str | None = None
    coords: tuple[str, ...] | None = None
    latlon: tuple[str, ...] | None = None
    row_order: bool = False
    two_way: bool = False
    values: tuple[str, ...] | None = None
    decay: str | None = None
    scale: float | None = None
    alpha: float | None = None
    likelihood: str | None = None

    def __post_init__(self) -> None:
        if sum(map(bool, (self.time, self.coords, self.latlon, self.row_order))) > 1:
            raise ValueError("Give only one of time, coords, latlon and row_order")
        if self.latlon and len(self.latlon) != 2:
            raise ValueError("latlon must name two columns: the latitude, then the longitude")
        for name, known in (("decay", DECAYS), ("likelihood", LIKELIHOODS)):
            if getattr(self, name) not in (None, *known):
                raise ValueError(f"The {name} must be one of {', '.join(known)}, not {getattr(self, name)!r}")
        for name in ("scale", "alpha"):
            if getattr(self, name) is not None:
                checks.positive(name, getattr(self, name))
        if self.decay == "constant" and self.scale is not None:
            raise ValueError("A scale cannot be given for the constant decay, which has none")

    def __repr__(self) -> str:
        given = [f.name for f in fields(self) if getattr(self, f.name) != f.default]
        return f"Choices({', '.join(f'{name}={getattr(self, name)!r}' for name in given)})"
