import numpy as np
import pytest

import ddcrp
from ddcrp import datasets


@pytest.mark.parametrize(
    ("load", "shape"),
    [
        (datasets.nile, (100,)),
        (datasets.coal, (112,)),
        (datasets.us_macro, (202, 4)),
        (datasets.penguins, (342, 4)),
        (datasets.earthquakes, (1679, 2)),
        (datasets.us_states, (51, 5)),
        (datasets.state_of_the_union, (233, 300)),
        (datasets.peps, (340, 300)),
    ],
)
def test_real_data_are_complete_and_credited(load, shape):
    data = load()
    assert data.x.shape == shape
    assert np.isfinite(data.x).all()
    assert data.source
    assert data.licence


def test_published_figures():
    nile = datasets.nile()
    assert [round(nile.x[nile.truth == era].mean()) for era in (0, 1)] == [1098, 850]
    assert datasets.coal().x.sum() == 191
    assert sorted(np.bincount(datasets.penguins().truth)) == [68, 123, 151]
    lengths = datasets.state_of_the_union().x.sum(axis=1)
    assert (lengths.min(), lengths.max()) == (99, 3841)
    assert (len(datasets.coastlines()), len(datasets.state_outlines())) == (9828, 4224)


def test_edges_are_row_numbers():
    states = datasets.us_states()
    borders = {frozenset(pair) for pair in states.frame["state"].to_numpy()[states.edges]}
    assert {other for pair in borders if "Maine" in pair for other in pair} == {"Maine", "New Hampshire"}
    peps = datasets.peps()
    assert peps.edges.min() == 0
    assert [526, 484] in peps.frame["document"].to_numpy()[peps.edges].tolist()


def test_the_base_distribution_covers_the_speech():
    speech = datasets.speech()
    assert len(speech.words) == 2619
    assert set(speech.words) == set(speech.base)
    assert sum(speech.base.values()) == pytest.approx(1)


def test_words_are_sampled_without_replacement():
    counts = np.array([[40, 0, 20], [1, 2, 0]])
    sampled = datasets.sample_words(counts, 50, seed=0)
    assert sampled.sum(axis=1).tolist() == [50, 3]
    assert (sampled <= counts).all()
    with pytest.raises(ValueError, match="counts"):
        datasets.sample_words([[0.5]], 3)


@pytest.mark.parametrize("simulate", [datasets.segments, datasets.blobs])
@pytest.mark.parametrize("dimensions", [1, 3])
def test_simulated_groups_are_as_far_apart_as_asked(simulate, dimensions):
    data = simulate(4000, 4, dimensions=dimensions, separation=7.0, seed=0)
    means = data.frame[list(data.values)].groupby(data.truth).mean().to_numpy()
    gaps = np.linalg.norm(means[:, None] - means, axis=2)[np.triu_indices(4, 1)]
    assert gaps.min() == pytest.approx(7.0, abs=4 * np.sqrt(2 / 1000))


def test_data_from_the_model_share_a_mean_within_a_table():
    data = datasets.from_model(ddcrp.Prior.crp(2000, 1.0), prior_sd=20.0, seed=0)
    residuals = data.x - data.frame["value"].groupby(data.truth).transform("mean")
    assert residuals.std() == pytest.approx(1.0, abs=4 / np.sqrt(2 * 2000))
    assert data.x.std() > 3
