import math

import numpy as np
import pytest

from tests.reference import links as brute


def weights_on_screen(app, scale):
    dots = app.marks("plane", "customers")
    points = np.array(dots["x"]) + 1j * np.array(dots["y"])
    return np.exp(-np.abs(points[:, None] - points) / scale)


def mean_tables(weights, alpha):
    return sum((max(labels) + 1) * p for labels, p in brute.partition_law(weights, alpha).items())


def test_dragging_a_customer_changes_the_exact_mean(app):
    before = app.open("space", n=5, scale=2, alpha=0.1, frame=99).number("Mean tables")
    app.drag("plane", ("customers", 3), (3.5, 8.5)).tap("plane", ("customers", 3))
    weights = weights_on_screen(app, 2)
    assert app.number("Mean tables") == pytest.approx(mean_tables(weights, 0.1), abs=5e-4)
    assert app.number("Mean tables") < before - 0.1
    assert float(app.slot("own")) == pytest.approx(brute.link_probabilities(weights, 0.1)[3, 3], rel=5e-3)
    app.set("both", False)
    assert app.number("Mean tables") == pytest.approx(mean_tables(np.tril(weights), 0.1), abs=5e-4)
    assert app.number("Longer cycles") == 0


def test_the_keyboard_moves_a_customer(app):
    app.open("space", n=2, scale=2, frame=99).canvas("plane").focus()
    before = weights_on_screen(app, 2)[0, 1]
    after = weights_on_screen(app.press("Enter", "ArrowRight", "ArrowUp", "Enter"), 2)[0, 1]
    assert after > before
    assert float(app.slot("total")) == pytest.approx(after, abs=5e-4)


def test_the_last_link_of_a_cycle_closes_it(app):
    app.open("space", frame=3)
    assert app.text(".caption").endswith("closes the cycle C → B → A → C.")
    assert app.marks("plane", "links")["target"][:3] == [2, 0, 1]
    assert (app.number("Longer cycles"), app.press("PageUp").number("Longer cycles")) == (1, 0)


def test_cycles_keep_many_tables_when_alpha_is_tiny(app):
    assert "Answer: 20" in app.open("space", frame=99).answer("1")
    app.click("Show me")
    labels = brute.tables([int(j) for j in app.marks("plane", "links")["target"]])
    assert (app.number("Self-links"), app.number("Longer cycles")) == (0, max(labels) + 1)
    assert 10 < max(labels) < 40
    assert brute.renumber(app.marks("restaurant", "guests")["colour"]) == labels


def test_a_customer_dropped_on_another_hides_nobody_and_can_be_taken_off_again(app):
    before = app.open("space", n=5, frame=99).marks("plane", "customers")
    stacked = app.drag("plane", ("customers", 3), (5, 9)).spot("plane", ("customers", 3))
    app.drag("plane", ("customers", 1), (5, 9))
    assert app.spot("plane", ("customers", 1)) == stacked
    assert math.dist(app.spot("plane", ("customers", 3)), stacked) > 3 * before["r"][3]
    app.page.mouse.move(0, 0)
    letters = app.canvas("plane").evaluate(
        """(canvas) => {
          const ctx = canvas.getContext("2d"), written = [];
          ctx.fillText = (text) => written.push(text);
          canvas.picture.paint(ctx);
          delete ctx.fillText;
          return written;
        }"""
    )
    assert letters.index("B") > letters.index("D")
    after = app.drag("plane", (5, 9), (1, 9)).marks("plane", "customers")
    assert (after["x"][1], after["x"][3], after["x"][0]) == (1, 5, before["x"][0])
