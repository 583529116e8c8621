"""Stop, and Share in the middle of a run."""

from pathlib import Path

import pytest

from tests.browser.driver import App
from tests.browser.server import Server

LONG_RUN = {"data": "blobs", "rows": 2000}


def stop_part_way(app):
    app.open("workbench", **LONG_RUN).page.wait_for_selector("[data-panel=log_joint]")
    return sweeps(app.click("Stop").finish())


def sweeps(app):
    return app.traces("log_joint")[0]["y"]


def saved(app, label):
    with app.page.expect_download() as saving:
        app.page.get_by_role("button", name=label, exact=True).click()
    return Path(saving.value.path()).read_bytes()


@pytest.mark.slow
def test_stop_holds_across_tabs_and_a_reload_until_continue(app):
    stopped_at = stop_part_way(app)
    assert app.set("tab", "result").text(".caption") == "Stopped."
    assert "Running" not in app.text()
    app.set("tab", "data").set("tab", "watch")
    assert (sweeps(app.finish()), app.text(".run-status")) == (stopped_at, "Stopped.")
    app.page.wait_for_url("**stopped=run*")
    app.page.reload()
    assert sweeps(app.settle().finish()) == stopped_at
    assert app.click("Continue").stage.get_attribute("data-running") == "true"
    assert "Stopped" not in app.text()


def test_share_says_why_an_unfinished_fit_has_no_table(app):
    stop_part_way(app)
    assert "can be saved once the run has finished" in app.click("Share").text("dialog[open]")


@pytest.mark.slow
def test_stop_holds_on_tabs_with_runs_of_their_own(app):
    stopped_at = stop_part_way(app)
    assert app.set("tab", "shuffle").text(".caption") == "Stopped. Press Continue to fit both priors."
    assert sweeps(app.set("tab", "watch").finish()) == stopped_at
    assert app.set("tab", "compare").text(".caption") == "Stopped. Press Continue to compare the priors."
    assert "Gain over the CRP" in app.click("Continue").finish().text()
    assert "Stopped" not in app.set("tab", "watch").text()


@pytest.mark.slow
def test_stop_holds_across_a_restart(browser):
    with Server() as server:
        app = App(browser, server.url)
        stopped_at = stop_part_way(app)
    app.page.wait_for_selector(".stage[data-online=false]")
    with Server(port=server.port):
        app.page.wait_for_selector(".stage[data-online=true]", timeout=90_000)
        assert (sweeps(app.settle().finish()), app.text(".run-status")) == (stopped_at, "Stopped.")
        assert "Running" not in app.text()
    app.context.close()


@pytest.mark.slow
def test_share_during_a_run_gives_a_link_a_table_and_a_script_of_one_moment(app, visitor):
    app.open("convergence", preset="large", more=3).page.wait_for_function(
        "document.querySelector('[aria-label=Playhead]').max > 9"
    )
    app.click("Share").finish()
    link = app.page.get_by_label("Link to this page").input_value()
    files = [saved(app, "CSV"), saved(app, "Python")]
    assert "stopped=chains" in link
    assert files[0].startswith(b"\xef\xbb\xbf")
    student = visitor().follow(link[link.index("?") :]).click("Share")
    assert [saved(student, "CSV"), saved(student, "Python")] == files
    assert student.frame == app.frame
    app.press("Escape").page.wait_for_selector(".stage[data-running=true]")
    assert b"advance(4000)" not in files[1]
    assert b"advance(4000)" in saved(app.finish().click("Share"), "Python"), "the run went on afterwards"


@pytest.mark.slow
def test_with_the_server_down_share_gives_the_link_of_the_picture_on_screen(browser):
    with Server() as server:
        app = App(browser, server.url).open("exchangeability", alpha=2, frame=1)
    app.page.wait_for_selector(".stage[data-online=false]")
    app.page.locator("[data-setting=tab] [value=size]").check()
    app.page.get_by_role("button", name="Share", exact=True).click()
    link = app.page.get_by_label("Link to this page").input_value()
    assert link.endswith("scene=exchangeability&alpha=2&frame=1")
    assert app.page.get_by_role("button", name="Copy link").is_enabled()
    assert "without your latest changes" in app.text("dialog .remark")
    assert saved(app, "SVG").count(b">Before<") == 1
    app.page.get_by_role("button", name="CSV", exact=True).click()
    assert "will be saved when it is back" in app.text("dialog .status")
    app.context.close()
