"""Scene 5, operated by hand. The expected numbers were found by brute force."""

import pytest

WORST = "Find the permutation that changes it most"


def queue(app, panel="ddcrp", layer="customers"):
    """The names from left to right."""
    x = app.marks(panel, layer)["x"]
    return "".join(name for _, name in sorted(zip(x, "ABCDEFG", strict=False)))


def test_the_swap_plays_by_itself_and_moves_only_the_ddcrp(app):
    app.open("exchangeability")
    heights = "document.querySelector('[data-panel=ddcrp] canvas').picture.space.marks.customers.py"
    app.page.wait_for_function(f"new Set({heights}).size == 3")  # One leaps over, and one ducks under.
    app.page.wait_for_selector(".stage[data-still=true][data-frame='2']")
    assert queue(app) == queue(app, "crp") == "ACBD"
    assert app.slot("crp") == "0.0417 → 0.0417"
    assert app.slot("ddcrp") == "0.0424 → 0.00574"
    assert app.readout("Total variation") == "0.186"
    after = {name: app.marks("bars", name)["y1"] for name in ("crp", "ddcrp")}
    app.press("ArrowLeft")
    assert (queue(app), app.slot("ddcrp"), app.readout("Total variation")) == ("ABCD", "0.0424", "0")
    assert app.marks("bars", "crp")["y1"] == pytest.approx(after["crp"])
    assert len(after["crp"]) == 15
    assert app.marks("bars", "ddcrp")["y1"] != pytest.approx(after["ddcrp"])


def test_drags_swap_in_turn_and_the_link_keeps_them(app):
    app.open("exchangeability", frame=2).click("Put them back")
    assert (queue(app), app.readout("Total variation")) == ("ABCD", "0")
    app.drag("ddcrp", ("customers", 1), ("customers", 2))
    assert (queue(app), app.slot("ddcrp")) == ("ACBD", "0.0424 → 0.00574")
    app.drag("crp", ("customers", 1), ("customers", 3)).drag("ddcrp", ("customers", 0), ("customers", 1))
    assert queue(app) == "BCDA"
    assert queue(app.follow(app.stage.evaluate("root => root.stage.link()"))) == "BCDA"


def test_the_keyboard_swaps_customers_and_picks_a_partition(app):
    app.open("exchangeability", frame=0).canvas("ddcrp").focus()
    app.press("ArrowRight", "Enter", "ArrowRight", "ArrowRight", "Enter")
    assert queue(app) == "ADCB"
    app.press("Tab", "Enter")
    assert (app.slot("tables"), app.slot("crp")) == ("ABCD", "0.25 → 0.25")


def test_shuffle_and_a_picked_partition(app):
    app.open("exchangeability", frame=2).tap("bars", ("partitions", 14))
    assert (app.slot("tables"), app.slot("ddcrp")) == ("A, B, C, D", "0.313 → 0.313")
    orders = {queue(app.click("Shuffle").seek(-1)) for _ in range(3)}
    assert len(orders) > 1
    assert "ABCD" not in orders
    assert app.slot("crp") == "0.0417 → 0.0417"


def test_the_total_variation_vanishes_at_both_ends(app):
    app.open("exchangeability", frame=2).set("tab", "size").seek(-1)
    assert app.slot("moved") == "0.186"
    assert app.set("scale", 0.1).slot("moved") == "9.08×10⁻⁵"
    assert app.text(".caption").startswith("Self-links outweigh the rest")
    assert app.set("scale", 50).slot("moved") == "0.00419"
    assert app.text(".caption").startswith("The weights are nearly equal")
    assert app.marks("curve", "now")["y"] == pytest.approx([0.004191], abs=1e-6)
    app.tap("curve", (0, 0.1))
    assert (app.value("scale"), app.slot("moved")) == ("1", "0.186")


def test_the_search_for_the_worst_permutation(app):
    app.open("exchangeability", tab="size", frame=2).click(WORST).seek(-1)
    assert app.slot("moved") == "0.359"
    assert app.text(".caption").startswith("No permutation moves more than this one: 35.9%")
    app.set("n", 7)
    worst = float(app.slot("moved"))
    assert len(queue(app, "queue")) == 7
    assert worst > 0.359
    assert float(app.click("Shuffle").seek(-1).slot("moved")) < worst


@pytest.mark.parametrize("n", [4, 6])
@pytest.mark.parametrize("way", ["drag", "Shuffle", WORST])
def test_the_permutation_survives_another_decay_and_every_tab(app, n, way):
    app.open("exchangeability", tab="size", n=n, frame=2)
    if way == "drag":
        app.drag("queue", ("customers", 0), ("customers", 3))
    else:
        app.click(way)
    chosen = queue(app.seek(-1), "queue")
    app.page.get_by_text("Another decay or α").click()
    assert queue(app.set("decay", "window").seek(-1), "queue") == chosen
    for tab in ("trade", "many", "rename", "size"):
        app.set("tab", tab)
    assert queue(app.seek(-1), "queue") == chosen


def test_more_customers(app):
    app.open("exchangeability", tab="many", crowd=4, seating="0_0_1_2", frame=0).tap(
        "queue", ("customers", 3)
    )
    app.tap("queue", ("customers", 3))
    assert (app.readout("CRP"), app.readout("ddCRP")) == ("0.0417", "0.0424")
    app.set("crowd", 30).seek(-1)
    assert len({round(y, 9) for y in app.marks("spread", "crp")["y"]}) == 1
    assert len(set(app.marks("spread", "ddcrp")["y"])) == 41


def test_renaming_changes_nothing(app):
    app.open("exchangeability", tab="rename", frame=0)
    before = app.marks("bars", "ddcrp")["y1"]
    app.seek(-1).drag("queue", ("tags", 0), ("tags", 3))
    assert (queue(app, "queue", "tags"), app.slot("new")) == ("DCBA", "CD, AB")
    assert (app.slot("before"), app.slot("after"), app.readout("Total variation")) == (
        "0.0424",
        "0.0424",
        "0",
    )
    assert app.marks("bars", "ddcrp")["y1"] == pytest.approx(before)


def test_the_question(app):
    app.open("exchangeability", frame=2, alpha=3, times="4_3_1_2")
    assert "Answer: Less" in app.answer("More")
    assert "0.186 to 9.08×10⁻⁵" in app.text(".why")
    assert app.click("Show me").slot("moved") == "9.08×10⁻⁵"
    assert not app.overflowing()


def test_a_clicker_reaches_the_next_tab(app):
    app.open("exchangeability", frame=2).stage.evaluate("root => root.shell.presenter.set(true)")
    assert app.press("PageDown").slot("moved") == "0.186"
    assert app.overflowing() == []


def test_the_legend_shows_an_outline_for_the_outlines(app):
    keys = app.open("exchangeability", frame=2).page.locator("[data-panel=bars] .legend > span")
    styles = keys.evaluate_all("keys => keys.map(key => getComputedStyle(key.firstChild).outlineStyle)")
    assert dict(zip(keys.all_inner_texts(), styles, strict=True)) == {
        "CRP": "none",
        "ddCRP": "none",
        "Gained": "none",
        "Before": "solid",
    }
