"""What must hold on screen for every page in the router. The fixtures add: no error or outside request."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image

from explorer.app import PAGES

TITLES = {page.name: page.title for page in PAGES}
every_page = pytest.mark.parametrize("page", TITLES)


def serious_faults(app):
    found = Axe().run(app.page, context=".stage").response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [
        (fault["id"], node["html"], node["failureSummary"]) for fault in serious for node in fault["nodes"]
    ]


def download(app, label, folder):
    with app.page.expect_download() as started:
        app.page.get_by_role("button", name=label, exact=True).click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def shades(png, size):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB").resize(size, Image.BOX), dtype=float)


@every_page
def test_it_fits_the_screen_and_is_accessible(app, page):
    app.open(page, frame=9999).finish()
    assert (app.text(".stage .heading h1"), app.stage.get_attribute("data-error")) == (TITLES[page], "")
    assert app.overflowing() == []
    if app.page.locator(".options button").count():
        app.page.locator(".options button").first.click()
        assert app.overflowing() == [], "with the answer revealed"
    assert serious_faults(app) == []
    assert serious_faults(app.click("Switch between light and dark")) == []
    app.page.set_viewport_size({"width": 390, "height": 800})
    assert app.settle().stage.evaluate("root => root.scrollWidth") == 390
    app.page.set_viewport_size({"width": 1280, "height": 720})
    app.stage.evaluate("root => root.shell.presenter.set(true)")
    assert [part for part in app.settle().overflowing() if not part.startswith("side")] == [], (
        "when presenting"
    )


# The problems are exported as a sheet to print.
@pytest.mark.parametrize("page", [name for name in TITLES if name != "problems"])
def test_its_exported_file_plays_offline_and_ends_on_the_same_picture(app, visitor, page, tmp_path):
    said = app.open(page, frame=9999).finish().page.locator(".commentary").text_content()
    path = download(app.click("Share"), "HTML", tmp_path)
    viewer = visitor(offline=True)
    viewer.page.goto(path.as_uri())
    viewer.settle().press("End")
    assert viewer.page.locator(".commentary").text_content() == said
    assert viewer.page.locator(".panel").count() == app.page.locator(".panel").count()
    assert viewer.page.locator(".main-svg").count() == app.page.locator(".main-svg").count()
    if last := viewer.frame:
        assert viewer.press("PageUp").frame == last - 1


@pytest.mark.parametrize("page", [page.name for page in PAGES[:3]])
def test_saved_figures_show_what_is_on_screen(app, visitor, page, tmp_path):
    screen = app.open(page, frame=9999).finish().page.locator(".panels").screenshot()
    assert serious_faults(app.click("Share")) == []
    png, svg = (download(app, label, tmp_path) for label in ("PNG", "SVG"))
    assert len(ElementTree.parse(svg).findall(".//{*}path")) > 10
    viewer = visitor()
    viewer.page.goto(svg.as_uri())
    shown = shades(screen, (48, 24))
    for saved in (png.read_bytes(), viewer.page.locator("svg").first.screenshot()):
        assert np.corrcoef(shades(saved, (48, 24)).ravel(), shown.ravel())[0, 1] > 0.9


def test_the_table_and_the_script_are_saved(app, tmp_path):
    app.open("links", n=3, moved="1~1_2~0", frame=0).click("Share")
    assert download(app, "CSV", tmp_path).read_text("utf-8-sig").split() == [
        "customer,link,table",
        "0,0,0",
        "1,1,1",
        "2,0,0",
    ]
    assert "ddcrp.Prior.crp(3, alpha=1.0)" in download(app, "Python", tmp_path).read_text()
