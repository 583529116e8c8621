import pytest


def partition(values):
    """The groups of customers with equal values."""
    return sorted("".join(chr(65 + i) for i, v in enumerate(values) if v == value) for value in set(values))


def tables(app):
    shown = partition(app.marks("graph", "customers")["colour"])
    assert shown == partition(app.marks("restaurant", "guests")["colour"])
    assert app.number("Tables") == len(shown)
    return shown


def test_the_home_page_is_moving_on_arrival(app):
    first = app.open().pixels("graph")
    app.page.wait_for_function("document.querySelector('.stage').dataset.frame > 3")
    assert app.text("h1") == "Links make tables"
    assert app.pixels("graph") != first
    assert not app.page.get_by_text("Deploy").count()


def test_the_equation_follows_the_playhead_and_alpha(app):
    app.open("links", frame=7)
    assert (app.slot("who"), app.slot("own"), app.slot("each")) == ("D", "0.250", "0.250")
    app.set("alpha", 2)
    assert (app.slot("who"), app.slot("own"), app.slot("each")) == ("D", "0.400", "0.200")
    app.click("Step back")
    assert (app.slot("who"), app.slot("own"), app.slot("each")) == ("C", "0.500", "0.250")


def test_dragging_an_arrow_splits_and_merges_tables(app):
    app.open("links", n=4, moved="1~0_2~1_3~2", frame=9)
    assert tables(app) == ["ABCD"]
    colour = app.marks("graph", "customers")["colour"][0]
    app.drag("graph", ("customers", 2), (2.0, 0.08))
    assert tables(app) == ["AB", "CD"]
    assert app.marks("graph", "customers")["colour"][0] == colour
    app.drag("graph", ("customers", 1), ("customers", 3))
    assert tables(app) == ["AB", "CD"], "a link to a later customer is refused"
    app.drag("graph", ("customers", 2), ("customers", 0))
    assert tables(app) == ["ABCD"]


def test_an_arrow_can_be_taken_by_its_middle(app):
    app.open("links", n=4, moved="1~1_2~2_3~2", frame=9)
    middle = app.canvas("graph").evaluate(
        "({picture: {space}}) => { const c = space.marks.links.curves[3];"
        " return space.point((c[0] + c[6]) / 2, (c[1] + 3 * c[3]) / 4) }"
    )
    app.drag("graph", (middle["x"], middle["y"]), ("customers", 0))
    assert tables(app) == ["AD", "B", "C"]


@pytest.mark.parametrize(("arrow", "seated"), [(2, ["AB", "C", "D"]), (3, ["ABC", "D"])])
def test_the_tip_of_an_arrowhead_takes_that_arrow_and_not_its_targets(app, arrow, seated):
    app.open("links", n=4, moved="1~0_2~1_3~2" if arrow == 3 else "1~0_2~1_3~3", frame=99)
    tip = app.canvas("graph").evaluate(
        "({picture: {space}}, i) => space.point(...space.marks.links.curves[i].slice(6))", arrow
    )
    app.drag("graph", (tip["x"], tip["y"]), ("customers", arrow))
    assert tables(app) == seated


def test_an_arrow_can_be_moved_from_the_keyboard(app):
    app.open("links", n=4, moved="1~1_2~2_3~3", frame=9).canvas("graph").focus()
    app.press("ArrowLeft", "Enter", "ArrowLeft", "ArrowLeft", "Enter")
    assert tables(app) == ["A", "BD", "C"]


def test_raising_alpha_only_turns_links_into_self_links(app):
    before = app.open("links", n=26, frame=99).marks("graph", "links")["target"]
    after = app.set("alpha", 8).marks("graph", "links")["target"]
    assert after != before
    assert all(new in (old, i) for i, (old, new) in enumerate(zip(before, after, strict=True)))


def test_the_question_hides_its_answer_until_one_is_picked(app):
    assert "0.25" not in app.open("links", frame=0).text(".question")
    verdict = app.answer("1 in 15")
    assert all(part in verdict for part in ["Answer: 1 in 4", "0.25", "in 6 of them"])
    assert app.overflowing() == []
    assert app.click("Ask again").answer("1 in 4").startswith("Right")


@pytest.mark.parametrize(("n", "alpha"), [(1, 1), (2000, 0.01), (2000, 100), (26, 100)])
def test_the_ends_of_the_controls_seat_everyone(app, n, alpha):
    app.open("links", frame=99).set("n", n).set("alpha", alpha)
    counts = app.marks("restaurant", "counts")["value"]
    assert (sum(counts), sum(map(bool, counts))) == (n, app.number("Tables"))
    assert app.overflowing() == []
