"""Choosing a model for a table."""

import numpy as np
import pandas as pd
import pytest

from ddcrp import datasets, decays, files, fitting, likelihoods
from ddcrp.fitting import Choices


def read(text):
    return files.read_table(text.replace(" / ", "\n").encode(), strict=False)


@pytest.mark.parametrize(
    ("load", "kind", "likelihood"),
    [
        (datasets.nile, "time", likelihoods.Gaussian),
        (datasets.coal, "time", likelihoods.Poisson),
        (datasets.us_macro, "time", likelihoods.Gaussian),
        (datasets.penguins, "order", likelihoods.Gaussian),
        (datasets.earthquakes, "time", likelihoods.Gaussian),
        (datasets.us_states, "latlon", likelihoods.Gaussian),
    ],
)
def test_real_tables_get_sensible_choices(load, kind, likelihood):
    data = load()
    model = fitting.build_model(files.Table(data.frame))
    assert (model.columns.kind, model.columns.values) == (kind, data.values)
    assert type(model.likelihood) is likelihood
    assert model.learning == {"learn_alpha": True, "learn_decay": True}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mass,Time (s) / 5.5,1 / 4.1,3", ("time", ("Time (s)",), ("Mass",))),
        ("X,Y,z,site_id / 1,5,2.5,70 / 3,4,1.5,31", ("coords", ("X", "Y"), ("z",))),
        ("x,y / 1,5 / 3,4", ("order", (), ("x", "y"))),
        ("n,v / 10,5 / 20,3 / 30,4 / 40,9", ("time", ("n",), ("v",))),
        ("id,v / 001,5 / 002,3 / 003,4 / 004,9", ("order", (), ("v",))),
        ("t,Order No.,v / 1,72,5 / 2,31,3", ("time", ("t",), ("v",))),
        ("t,Invoice,v / 1,700002,5 / 2,300006,3", ("time", ("t",), ("v",))),
        ("t,Sunspot number,NO / 1,112,5 / 2,31,3", ("time", ("t",), ("Sunspot number", "NO"))),
        ("t,quality_cd,v / 1,2,5 / 2,7,3", ("time", ("t",), ("v",))),
        ("decimal date,v / 2001.04,5 / 2001.13,3", ("time", ("decimal date",), ("v",))),
        (
            "date,unix,people / 2020-01-01,0,50 / 2020-01-02,86400,51 / 2020-01-04,259200,53"
            " / 2020-01-08,604800,57",
            ("time", ("date",), ("people",)),
        ),
        (
            "2001 11 2001.875 5 / 2001 12 2001.958 3 / 2002 1 2002.042 4 / 2002 3 2002.208 9",
            ("time", ("column 1",), ("column 4",)),
        ),
        ("2001 5 / 2002 3 / 2004 4", ("time", ("column 1",), ("column 2",))),
        ("time spent,v / 9,5 / 3,4", ("order", (), ("time spent", "v"))),
        ("year,k,v,table,confidence / 2000,7,5,0,0.9 / 2001,7,4,1,1", ("time", ("year",), ("v",))),
    ],
)
def test_columns_are_chosen_by_name_and_content(text, expected):
    assert fitting.choose_columns(read(text), Choices())[:3] == expected


def test_names_match_whatever_their_case():
    table = read("Start Day,Flow_Rate,other / 1,2,3 / 4,6,5")
    model = fitting.build_model(table, Choices(time="start_day", values=("FLOW_RATE",), alpha=0.5, scale=3))
    assert model.x.tolist() == [[2], [6]]
    assert (model.prior.alpha, model.prior.decay) == (0.5, decays.Exponential(3))
    assert model.learning == {"learn_alpha": False, "learn_decay": False}


def test_year_and_month_columns_make_dates():
    model = fitting.build_model(read("Year,Month,v / 2020,Dec,1.5 / 2021,Jan,2.5 / 2021,Feb,2.0"))
    assert model.prior.distance.times.tolist() == [0, 31, 62]


def test_a_date_and_a_time_of_day_make_one_time():
    model = fitting.build_model(
        read("Date,Time,v / 2021-01-01,18:00,1.5 / 2021-01-01,6:00,2.5 / 2021-01-02,6:00,2")
    )
    assert model.prior.distance.times.tolist() == [0.5, 0, 1]


def test_other_values_suggest_other_likelihoods():
    words = datasets.sample_words(datasets.peps().counts, 30, seed=0)
    wide = np.random.default_rng(0).normal(size=(20, 30))
    for x, family in [(words, "Multinomial"), (words > 0, "Bernoulli"), (wide, "DiagonalGaussian")]:
        model = fitting.build_model(files.Table(pd.DataFrame(x).add_prefix("w")))
        assert type(model.likelihood).__name__ == family


def test_missing_values_and_times_are_kept_and_reported():
    table = read("t,a,b / 1,2.5,3.5 / 2,,4.5 / ,1.5,2.5 / 4,, / 4,3.5,1.5")
    model = fitting.build_model(table, Choices(likelihood="gaussian"))
    assert isinstance(model.likelihood, likelihoods.DiagonalGaussian)
    np.testing.assert_array_equal(model.x, [[2.5, 3.5], [np.nan, 4.5], [np.nan, np.nan], [3.5, 1.5]])
    said = " ".join(model.notes)
    for words in [
        "no time for 1 row (line 4)",
        "(line 5). They are kept",
        "(line 3)",
        "the diagonal one",
        "again in 1",
    ]:
        assert words in said
    results = fitting.results_table(table, model, np.array([0, 0, 1, 1]), np.ones(4))
    assert files.to_csv(results).splitlines()[2:5] == ["2,,4.5,0,1", ",1.5,2.5,,", "4,,,1,1"]


def test_many_places_get_a_window():
    frame = pd.DataFrame(np.random.default_rng(0).random((20_000, 3)), columns=["x", "y", "z"])
    model = fitting.build_model(files.Table(frame))
    assert 5 < len(model.prior.log_weights.columns) / 20_000 < 30
    assert "the decay is a window" in model.notes[-1]


def readings_at_12_places(n):
    """Two towns of six places each, far apart, and with different levels."""
    place = np.arange(n) % 12
    level = np.random.default_rng(0).normal(8 * (place // 6))
    return files.Table(pd.DataFrame({"x": place % 3 + 100 * (place // 6), "y": place % 6 // 3, "v": level}))


@pytest.mark.slow
def test_many_readings_at_a_few_places_are_fitted_across_places():
    model = fitting.build_model(readings_at_12_places(3000), most_pairs=4_000_000)
    fit = model.gibbs(draws=10, warmup=30, chains=2, seed=0, progress=False)
    assert fit.learned.decay_range[1] > 1, "the window can reach the next place"
    town = np.arange(3000) % 12 // 6
    assert fit.point_estimate().max() < 11, "some places share a table"
    assert pd.Series(town).groupby(fit.point_estimate()).nunique().max() == 1


@pytest.mark.slow
def test_a_learned_window_stays_affordable_when_it_cannot_leave_a_place():
    model = fitting.build_model(readings_at_12_places(6000), most_pairs=4_000_000)
    fit = model.gibbs(draws=2, warmup=0, chains=1, seed=0, progress=False)
    assert 0 < fit.learned.decay_range[0] < fit.learned.decay_range[1] <= 1


def test_far_too_many_readings_at_a_few_places_are_refused_with_advice():
    with pytest.raises(ValueError, match=r"Too many rows share a place.* Average the rows"):
        fitting.build_model(readings_at_12_places(30_000))


@pytest.mark.parametrize(
    ("text", "choices", "cause"),
    [
        ("t,v / 1,2", {}, "only one row"),
        ("t,v / 1,2 / 2,2", {}, "the same in every row: 'v'"),
        ("k,date / 1,1900.4 / 2,1901.1 / 3,1901.6 / 4,1903.9", {}, "nothing to cluster but the times"),
        ("t,v / 1,2 / 1,3", {"time": "t"}, "two different times"),
        ("t,v / 1,2 / 2,3", {"time": "when"}, "no column 'when'. The columns are 't', 'v'"),
        ("t,v,s / 1,2,a / 2,3,b", {"values": ("s",)}, "'s' must hold numbers, but has 'a'"),
        ("lat,lon,v / 1,2,3 / 95,3,4", {}, "'lat', line 3: '95' is not within"),
        (
            "t,v / 1,2 / 2,3.5",
            {"likelihood": "poisson"},
            "'v', line 3: '3.5' does not suit the poisson likelihood",
        ),
        ("t,v,w / 1,2,5 / 2,3,b7 / 3,4,6", {}, "'w', line 3: 'b7'"),
        ("t,v / 1,2 / 2,3", {"alpha": 0}, "alpha must be positive"),
    ],
)
def test_what_cannot_be_fitted_is_named(text, choices, cause):
    with pytest.raises(ValueError, match=cause):
        fitting.build_model(read(text), Choices(**choices))


def test_a_typo_in_an_unused_column_is_no_obstacle():
    model = fitting.build_model(read("t,v,w / 1,2,5 / 2,3,b7 / 3,4,6"), Choices(values=("v",)))
    assert model.x.ravel().tolist() == [2, 3, 4]


def test_telling_words_are_those_a_table_uses_more_than_the_rest():
    counts = np.array([[8, 3, 0], [8, 5, 0], [16, 0, 8]])
    assert fitting.telling_words(counts, np.array([0, 0, 1]), ["the", "war", "tax"]) == [["war"], ["tax"]]


@pytest.mark.parametrize(
    ("header", "first", "second", "gap"),
    [
        ("Year,Month,Day", "2021,4,2", "2021,3,30", 3),
        ("YEAR,MO,DY", "2021,1,2", "2020,12,30", 3),
        ("year,month,day,hour,minute", "2021,4,2,7,30", "2021,4,2,1,30", 0.25),
        ("yyyy,mm", "2021,3", "2021,2", 28),
        ("Year,Quarter", "2021,Q1", "2020,Q4", 92),
        ("Year,Period", "2021,M03", "2021,M02", 28),
        ("year,week", "2021,1", "2020,53", 7),
        ("YEAR,DOY", "2021,1", "2020,360", 7),
        ("date,hour", "2021-03-21,0", "2021-03-20,12", 0.5),
        ("date,time", "2021-03-20,6:00 PM", "2021-03-20,6:00 AM", 0.5),
        ("week", "2021-W01", "2020-W53", 7),
        ("Fiscal Year", "FY2021", "FY2018", 3),
        ("survey_year", "2021", "2018", 3),
        ("TIME_PERIOD", "2021", "2018", 3),
    ],
)
def test_times_are_found_however_they_are_spread(header, first, second, gap):
    model = fitting.build_model(read(f"{header},v / {first},1.5 / {second},2.5"))
    assert model.columns.values == ("v",)
    assert model.prior.distance.matrix()[0, 1] == pytest.approx(gap)


def test_measurements_named_like_parts_of_a_time_stay_measurements():
    model = fitting.build_model(read("date,HR / 2021-03-20,61 / 2021-03-21,88"))
    assert (model.x.tolist(), model.prior.distance.times.tolist()) == ([[61], [88]], [0, 1])
    model = fitting.build_model(read("date,hour / 2021-03-20,6 / 2021-03-21,8"), Choices(values=("hour",)))
    assert model.prior.distance.times.tolist() == [0, 1]


def test_identifiers_and_places_are_not_clustered():
    table = read("gbifID,decimalLatitude,decimalLongitude,v / 71,1.5,2.5,3.5 / 12,2.5,1.5,4.5")
    expected = "latlon", ("decimalLatitude", "decimalLongitude"), ("v",)
    assert fitting.choose_columns(table, Choices())[:3] == expected
    nodes = read("paper,v / 71,1.5 / 12,2.5 / 30,2.0")
    assert fitting.build_model(nodes, edges=files.read_edges(b"71,12\n12,30", nodes)).columns.values == ("v",)


def test_the_column_that_an_edge_list_names_is_not_clustered():
    nodes = read("name,player,goals / a,71,3 / b,12,8 / c,30,5")
    for edge_list, values in [(b"71,12\n12,30", ("goals",)), (b"a,b\nb,c", ("player", "goals"))]:
        assert fitting.build_model(nodes, edges=files.read_edges(edge_list, nodes)).columns.values == values


def test_a_year_that_is_written_once_holds_for_its_months():
    model = fitting.build_model(read("year,month,v / 2020,10,1.5 / ,11,2 / ,12,1 / 2021,1,3 / ,2,4"))
    assert model.prior.distance.times.tolist() == [0, 31, 61, 92, 123]


def test_a_turned_table_cites_the_line_that_lacks_values():
    table = read("Title /  / Land,2001,2002,2003 / Mali,1.5,2,3 / Peru,,5,6 / Chad,,2.5,1")
    notes = fitting.build_model(table, Choices(values=("Mali", "Peru"))).missing_notes
    assert "missing in 1 row (line 5)" in notes[0]


def test_each_kind_of_distance_has_its_likely_columns():
    table = read("v,Longitude,date,Latitude / 1,2,2020-01-01,3 / 4,5,2020-01-02,6")
    axes = [fitting.likely_axes(table, kind) for kind in ("time", "latlon", "coords")]
    assert axes == [("date",), ("Latitude", "Longitude"), ()]


def test_a_yes_or_no_column_is_not_mixed_with_measurements_unless_named():
    table = read("year,v,checked / 2000,1.5,yes / 2001,2.5,no / 2002,2.0,yes")
    assert fitting.choose_columns(table, Choices())[2:] == (("v",), ("Not used: 'checked'.",))
    assert fitting.choose_columns(table, Choices(values=("v", "checked"))).values == ("v", "checked")
    counts = read("year,a,b / 2000,0,1 / 2001,3,0 / 2002,2,1")
    assert fitting.choose_columns(counts, Choices()).values == ("a", "b")


@pytest.mark.parametrize(
    ("draw", "caution"),
    [
        (lambda rng: np.append(rng.normal(size=99), 9999), "The value 9999 in 'v' (line 101) is so far"),
        (lambda rng: rng.integers(1, 6, 100), "There are only a few different values in 'v'"),
        (lambda rng: rng.geometric(0.1, 100) - 1, "The counts in 'v' vary"),
        (lambda rng: rng.normal(np.repeat([0, 500], 50)), None),
        (lambda rng: rng.poisson(np.repeat([1, 20], 50)), None),
    ],
)
def test_values_that_mislead_come_with_a_caution(draw, caution):
    frame = pd.DataFrame({"year": range(1900, 2000), "v": draw(np.random.default_rng(0))})
    notes = fitting.build_model(files.Table(frame)).notes
    assert [note[: len(caution or "")] for note in notes] == [caution] * bool(caution)
