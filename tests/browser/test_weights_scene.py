import numpy as np
import pytest

from tests.reference import links as brute

COLUMNS = 8
GAP = "G's gap to the CRP"


def stacked(app):
    return app.marks("stacks", "sums")["value"]


def by_table(app, weights, alpha):
    """Brute force for the last customer, given the links that are on screen."""
    n = len(weights)
    links = [int(j) for j in app.marks("graph", "links")["target"]]
    return np.bincount(brute.tables([*links[:-1], n - 1]), brute.link_probabilities(weights, alpha)[-1])


def test_equal_weights_add_up_to_the_crp_and_an_edit_breaks_that(app):
    weights = brute.crp_weights(7)
    app.open("weights", frame=4)
    assert stacked(app) == pytest.approx(by_table(app, weights, 1))
    largest = f"{max(stacked(app)):.3g}"
    assert (app.slot("sum"), app.slot("crp"), app.number(GAP)) == (largest, largest, 0)

    app.drag("matrix", ("cells", 6 * COLUMNS), ("cells", 5 * COLUMNS))
    weights[6, 0] = float(app.slot("total")) - 5
    assert weights[6, 0] > 2
    assert stacked(app) == pytest.approx(by_table(app, weights, 1))
    assert app.number(GAP) == pytest.approx(weights[6, 0] / (weights[6, 0] + 6) - 1 / 7, abs=5e-4)
    assert app.click("Undo my edits").number(GAP) == 0

    weights[6, :2] = 1, 0
    app.tap("matrix", ("cells", 6 * COLUMNS + 1)).set("alpha", 2)
    assert stacked(app) == pytest.approx(by_table(app, weights, 2))


def test_stepping_back_unstacks_the_links(app):
    app.open("weights", frame=1)
    assert len(set(app.marks("stacks", "stacked")["x0"])) == 4
    app.press("PageUp")
    assert app.marks("stacks", "stacked")["x0"] == pytest.approx(app.marks("stacks", "links")["x0"])


def test_a_weight_and_a_customer_can_be_chosen_by_keyboard(app):
    app.open("weights", n=2, frame=4).canvas("matrix").focus()
    app.press("Enter", "ArrowUp", "ArrowUp", "Enter")
    assert (app.slot("terms"), app.slot("sum"), app.slot("crp")) == ("2", "0.667", "0.5")
    assert app.press("ArrowRight", "Enter").slot("who") == "A"


def test_doubling_the_weights_halves_alpha(app):
    why = app.open("weights", frame=4).answer("The same")
    assert "Answer: Fewer" in why
    assert f"{sum(0.5 / (0.5 + i) for i in range(7)):.2f} tables" in why
    assert app.click("Show me").slot("total") == "12"
    assert app.text(".caption") == "G's weights are all equal, so it acts as in a CRP with α divided by 2."
