"""The problem set, as a teacher uses it."""

from explorer.problems import problem_set, unbroken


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
