"""The data sets on offer, each on settings that teach something."""

from explorer.scenes.workbench.source import Preset, Reach


def in_time(column: str, scale: float, low: float, high: float, unit: str = "") -> dict[str, Reach]:
    return {
        "time": Reach("Back in time", {"time": column}, scale, low, high, unit),
        "both": Reach("Both ways", {"time": column, "two_way": True}, scale, low, high, unit, models=()),
    }


_GLOBE = {"latlon": ("latitude", "longitude")}
_PLACES = ("regions",)
_COUNTS = ("poisson", "gaussian")
_WORDS = ("multinomial",)

# The width and height of the sheet for drawing on.
SKETCH = (10.0, 6.0)
REGIONS = {
    "world": ("The world", None),
    "us": ("Western US", (-128.0, -106.0, 31.5, 49.5)),
    "alaska": ("Alaska and the 180° meridian", (170.0, 225.0, 49.0, 71.0)),
    "taiwan": ("Taiwan", (119.0, 123.5, 21.7, 25.6)),
}

PRESETS = {
    "nile": Preset(
        "The Nile",
        "A century of yearly flows.",
        in_time("year", 2, 0.2, 200, "years"),
        alpha=0.02,
    ),
    "coal": Preset(
        "Coal-mine disasters",
        "Yearly counts, whose rate falls around 1890.",
        in_time("year", 2, 0.2, 200, "years"),
        alpha=0.02,
        likelihoods=_COUNTS,
        model="auto",
    ),
    "co2": Preset(
        "Carbon dioxide",
        "A trend and a season are not clusters. Set the model to Mixture to see them mistaken for some.",
        in_time("date", 60, 10, 30_000, "days"),
        alpha=0.02,
        model="auto",
    ),
    "macro": Preset(
        "The US economy",
        "Four series at once. A regime can return years later, if the decay reaches that far.",
        in_time("date", 900, 30, 30_000, "days"),
        alpha=1e-4,
    ),
    "penguins": Preset(
        "Penguins",
        "The control: the rows are shuffled, so their order says nothing.",
        {"order": Reach("Row order", {"row_order": True}, 300, 0.5, 1000, "rows")},
        alpha=0.1,
        learn=True,
    ),
    "earthquakes": Preset(
        "Earthquakes",
        "Quakes come in sequences.",
        {
            "globe": Reach("On the globe", _GLOBE, 100, 5, 2000, "km", "window", _PLACES),
            "time": Reach("Back in time", {"time": "time"}, 0.05, 0.002, 1, "days", "window"),
        },
        alpha=0.1,
    ),
    "states": Preset(
        "US states",
        "Which states are alike, and near each other?",
        {
            "graph": Reach("Over borders", {}, 2, 0.2, 12, "hops", "window", _PLACES),
            "globe": Reach("On the globe", _GLOBE, 300, 30, 10_000, "km", models=_PLACES),
        },
        alpha=0.1,
        model="auto",
    ),
    "peps": Preset(
        "Python proposals (PEPs)",
        "Documents, seated by their words.",
        {
            "graph": Reach("By citation", {}, 2, 0.2, 12, "hops", "window", _PLACES),
            "time": Reach("Back in time", {"time": "year"}, 3, 0.2, 50, "years"),
        },
        alpha=0.1,
        likelihoods=_WORDS,
    ),
    "addresses": Preset(
        "State of the Union",
        "Speeches, seated by their words. Sample more words, and the prior loses its say.",
        in_time("year", 5, 0.5, 300, "years"),
        alpha=0.05,
        likelihoods=_WORDS,
        learn=True,
    ),
    "segments": Preset(
        "Simulated: segments",
        "Five stretches of time, each with its own mean.",
        in_time("time", 2, 0.2, 2000, "steps"),
        alpha=0.02,
        model="auto",
    ),
    "blobs": Preset(
        "Simulated: shuffled blobs",
        "Time says nothing about these groups.",
        in_time("time", 150, 0.2, 2000, "steps"),
        alpha=0.1,
        learn=True,
    ),
    "model": Preset(
        "Simulated: from the model",
        "The prior that you set made this data. Recover its tables and, by learning, the prior itself.",
        in_time("time", 3, 0.2, 2000, "steps"),
        alpha=0.03,
    ),
    "drawn": Preset(
        "Draw your own",
        "Click or sweep to add points, and drag to move them.",
        {
            "time": Reach("Left to right", {"time": "x", "values": ("y",)}, 0.5, 0.05, 50),
            "plane": Reach(
                "In the plane", {"coords": ("x", "y"), "values": ("x", "y")}, 2, 0.05, 50, models=_PLACES
            ),
        },
        alpha=0.05,
        model="auto",
    ),
    "upload": Preset(
        "Your own data",
        "Where are its clusters, how sure are they, and does time or place matter?",
        {"chosen": Reach("Chosen columns", {}, 2, 0.1, 1000, models=("series", "regions"))},
        alpha=0.1,
        likelihoods=("suggested", "gaussian", "diagonal", "poisson", "bernoulli", "multinomial"),
        learn=True,
        model="auto",
    ),
}

# What each data set shows on the settings that it opens with. A preset's lesson holds on any settings.
FINDINGS = {
    "nile": "The chain of links breaks at 1899, between two eras.",
    "coal": "The likelihood is a Poisson.",
    "penguins": "The learned scale grows until order stops mattering.",
    "earthquakes": "Links span at most 100 km. Zoom in on Taiwan, where Hualien's is one table.",
    "states": "Links cross one border at most, and tables that are alike form a region.",
    "peps": "Each may link only to those that it cites or is cited by.",
    "addresses": "Tables are eras.",
    "segments": "Each row links only to the one before, so the answer is exact.",
    "blobs": "Turn learning off and shorten the scale to see them shatter.",
}
