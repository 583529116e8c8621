"""Real data sets that ship with the library, and simulated ones whose groups are known."""

from ddcrp.datasets.dataset import Dataset
from ddcrp.datasets.documents import Speech, peps, sample_words, speech, state_of_the_union
from ddcrp.datasets.measurements import co2, coal, earthquakes, nile, penguins, us_macro, us_states
from ddcrp.datasets.outlines import coastlines, state_outlines
from ddcrp.datasets.simulated import blobs, from_model, segments

__all__ = [
    "Dataset",
    "Speech",
    "blobs",
    "co2",
    "coal",
    "coastlines",
    "earthquakes",
    "from_model",
    "nile",
    "penguins",
    "peps",
    "sample_words",
    "segments",
    "speech",
    "state_of_the_union",
    "state_outlines",
    "us_macro",
    "us_states",
]
