"""The Workbench on its built-in data."""

import numpy as np
import pytest


def eras(app):
    """The years in which the colour of the Nile's dots changes."""
    colours = app.marks("data", "values 0")["colour"]
    return (1872 + np.flatnonzero(np.diff(colours))).tolist()


def test_both_methods_find_the_niles_change(app):
    app.open("workbench").set("alpha", 5).finish()
    assert app.number("Tables found") > 10
    app.set("alpha", 0.02)
    for method, chart in [("gibbs", "log_joint"), ("variational", "elbo")]:
        app.set("method", method).finish().seek(-1)
        assert (app.readout("Tables found"), app.readout("Converged?"), eras(app)) == ("2", "Yes", [1899])
        assert len(app.traces(chart)) == (4 if method == "gibbs" else 1)
    app.set("tab", "result").finish()
    assert app.text("[data-panel=tables] tbody").split() == [
        "0",
        "28",
        "1871",
        "1898",
        "1,098",
        "1",
        "72",
        "1899",
        "1970",
        "850",
    ]
    assert "Distance helped" in app.text("[data-panel=helped]")


def test_a_link_restores_the_sweep_and_a_run_can_be_continued(app):
    app.open("workbench", data="states", frame=20).finish()
    links = app.marks("data", "links")["target"]
    assert (app.frame, app.seek(21).marks("data", "links")["target"] != links) == (20, True)
    app.click("Continue").finish()
    assert app.traces("log_joint")[0]["x"][-1] == 3000
    assert app.seek(20).marks("data", "links")["target"] == links


def test_learning_shows_posteriors(app):
    app.open("workbench", frame=9999).set("learn", True).finish()
    assert app.number("Learned α") < 0.1
    assert app.readout("Learned scale").endswith("years")
    assert sum(app.traces("decay_parameter")[0]["y"]) == 2 * 4 * 1000


def test_shuffling_moves_the_ddcrp_and_not_the_crp(app):
    app.open("workbench", tab="shuffle").finish()
    assert app.readout("ddCRP tables") == "2"
    app.click("Shuffle the times").finish().seek(-1)
    assert app.readout("ddCRP tables") == "1"
    assert app.number("CRP: mean change in chance") < 0.01
    assert app.number("ddCRP: mean change in chance") > 0.3
    assert app.text(".caption").startswith("Order mattered")


def test_drawn_points_are_fitted(app):
    app.open("workbench", data="drawn").click("Clear")
    points = [(0.5 + k, 1 + 0.1 * (k % 2) + 4 * (k > 3)) for k in range(8)]
    for point in points:
        app.tap("data", point).finish()
    marks = app.marks("data", "customers")
    assert np.column_stack([marks["x"], marks["y"]]) == pytest.approx(np.array(points), abs=0.05)
    assert np.flatnonzero(np.diff(marks["colour"])).tolist() == [3]
