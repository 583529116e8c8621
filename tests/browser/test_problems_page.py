"""The problem set, as a teacher uses it."""

from pathlib import Path

import pytest

from explorer.scenes.problems.kinds import problem_set, unbroken


def test_the_key_is_hidden_until_asked_for_and_again_for_a_new_set(app):
    app.open("problems", seed=5).set("part", "order")
    problem = problem_set(5)[6]
    assert unbroken(problem.prompt) in app.text()
    assert "Answer:" not in app.text()
    assert f"Answer: {problem.written}" in app.set("answers", True).text("[data-panel=problem-7]")
    assert not app.overflowing()
    assert unbroken(problem_set(6)[6].prompt) in app.click("New set").text()
    assert "Answer:" not in app.text()


def test_the_saved_sheets_open_by_themselves(app, tmp_path):
    app.open("problems", seed=5)
    for label, answers in [("Save the problems", 0), ("Save with the key", 12)]:
        with app.page.expect_download() as saving:
            app.click(label)
        path = tmp_path / saving.value.suggested_filename
        saving.value.save_as(path)
        sheet = app.context.new_page()
        sheet.goto(path.as_uri())
        assert (sheet.locator("li").count(), sheet.locator(".answer").count()) == (12, answers)
        assert unbroken(problem_set(5)[-1].prompt) in sheet.locator("li").last.inner_text()
        sheet.close()


def saved(app, button):
    with app.page.expect_download() as saving:
        button()
    return saving.value.suggested_filename, Path(saving.value.path()).read_text("utf-8")


def press_at_once(app, *labels):
    """The presses come before any reply can, and leave the focus in the box, as taps on a phone may."""
    script = """labels => labels.forEach((label) =>
      [...document.querySelectorAll("button")].find((button) => button.innerText === label).click())"""
    app.page.evaluate(script, labels)


@pytest.mark.parametrize(
    "labels",
    [["Save the problems"], ["Save with the key"], ["Share", "HTML"], ["Share", "CSV"], ["Share", "Python"]],
)
def test_a_set_number_that_was_just_typed_is_the_one_saved(app, labels):
    app.open("problems", seed=5).page.locator("[data-setting=seed] .value").click()
    app.page.keyboard.type("42")
    file = saved(app, lambda: press_at_once(app, *labels))
    if "Share" in labels:
        assert app.page.get_by_label("Link to this page").input_value().endswith("seed=42")
    assert file == saved(app.open("problems", seed=42), lambda: press_at_once(app, *labels))
    assert file != saved(app.open("problems", seed=5), lambda: press_at_once(app, *labels))


def test_the_mouse_saves_and_renews_the_set_that_was_just_typed(app):
    box = app.open("problems", seed=5).page.locator("[data-setting=seed] .value")
    box.fill("42")
    assert saved(app, lambda: app.click("Save the problems"))[0] == "ddcrp_problems_42.html"
    box.fill("70")
    assert app.click("New set").value("seed") == "71"
