"""Scene 6, operated by hand. The expected numbers were found by brute force."""

import pytest


def test_without_b_only_the_ddcrp_changes(app):
    app.open("missing", frame=0)
    assert (app.slot("direct"), app.slot("indirect"), app.slot("total")) == ("0", "0.25", "0.25")
    app.press("ArrowRight", "ArrowRight")
    assert app.readout("CRP: A with C") == "0.5 → 0.5"
    assert app.readout("ddCRP: A with C") == "0.25 → 0"
    assert app.marks("bars", "ddcrp")["y1"][0] == 0
    assert app.press("ArrowLeft").slot("total") == "0.25"


def test_dragging_c_within_reach_of_a_makes_it_the_crp(app):
    app.open("missing", frame=2).drag("ddcrp", ("customers", 2), (2.3, 0))
    assert app.readout("ddCRP: A with C") == "0.5 → 0.5"
    assert app.text(".caption") == "Here nobody notices that B is missing, under either law."
    assert app.click("Space them evenly").readout("ddCRP: A with C") == "0.25 → 0"


def test_another_customer_is_chosen_by_click_or_by_key(app):
    app.open("missing", n=4, frame=2).tap("crp", ("customers", 2)).seek(-1)
    assert app.readout("ddCRP: B with D") == "0.25 → 0"
    app.canvas("ddcrp").focus()
    app.press("ArrowRight", "Enter", "Enter").seek(-1)
    assert app.readout("ddCRP: A with C") == "0.25 → 0"


@pytest.mark.parametrize("frame", [0, 2])
def test_clicking_the_chosen_customer_plays_its_leaving(app, frame):
    app.open("missing", frame=frame).tap("crp", ("customers", 1))
    assert app.text(".frame-label") == "With B"
    app.page.wait_for_selector(".stage[data-still=true][data-frame='2']")
    assert app.readout("ddCRP: A with C") == "0.25 → 0"


def test_a_customer_dragged_onto_another_leaves_both_in_reach(app):
    app.open("missing", frame=2).drag("ddcrp", ("customers", 2), ("customers", 0))
    assert app.tap("crp", ("customers", 0)).seek(-1).text(".frame-label") == "Without A"
    assert app.tap("crp", ("customers", 2)).seek(-1).text(".frame-label") == "Without C"


def test_the_question(app):
    assert app.open("missing", n=5, frame=2).answer("No").startswith("Right")
    app.click("Show me").seek(-1)
    assert app.readout("ddCRP: A with B") == "0.5 → 0.5"
    assert not app.overflowing()
