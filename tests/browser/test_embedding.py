"""Two stages on a plain page, with no shell and no server."""

import sys
from collections import defaultdict
from pathlib import Path

import pytest
from playwright.sync_api import expect

from explorer.app import PAGES
from explorer.session.page import Page
from explorer.session.payload import pack
from explorer.session.player_files import PLAYER, PLOTLY
from explorer.session.replies import Request, reply
from explorer.session.visit import Visit
from tests.browser import gallery
from tests.browser.driver import App

# Every request to this address is answered from the disk.
ADDRESS = "http://127.0.0.1"
NOTES = Path(__file__).with_name("embedded.html")
PAGE_STATE = """() => ({
  title: document.title,
  address: location.href,
  history: history.length,
  stored: localStorage.length + sessionStorage.length,
  globals: Object.keys(window).filter((name) => !name.startsWith("__playwright")),
  head: document.head.innerHTML,
  tags: [document.documentElement, document.body].map((element) => element.cloneNode().outerHTML),
  looks: ["body", "body > h1", "body > p"].map((selector) => {
    const style = getComputedStyle(document.querySelector(selector));
    return [style.font, style.color, style.background, style.margin, style.colorScheme];
  }),
})"""


@pytest.fixture
def page(browser, monkeypatch):
    monkeypatch.setitem(sys.modules, "explorer.scenes.gallery", gallery)
    pages = [*PAGES, Page("gallery", "Gallery")]
    app = App(browser, ADDRESS, height=1450)
    visits = defaultdict(lambda: Visit(patient=True))

    def serve(route):
        name = route.request.url.removeprefix(f"{ADDRESS}/")
        if name.startswith("shell/"):
            app.faults.append(f"The core asked for {name}")
        route.fulfill(path={"notes": NOTES, PLOTLY.name: PLOTLY}.get(name, PLAYER / name))

    def ask(stage, request):
        return list(pack(reply(pages, Request(**request), visits[stage])))

    app.page.route(f"{ADDRESS}/**", serve)
    app.page.expose_function("ask", ask)
    app.page.goto(f"{ADDRESS}/notes")
    yield app.page
    app.context.close()
    assert not app.faults


def embed(page, place, link):
    page.evaluate("([place, link]) => embed(place, link)", [place, link])
    stage = page.locator(f"#{place} .stage")
    page.wait_for_selector(f"#{place} .stage[data-still=true]")
    return stage


def hover(stage, panel, layer, index):
    canvas = stage.locator(f"[data-panel={panel}] canvas")
    position = canvas.evaluate(
        "({picture: {space}}, [id, i]) => ({x: space.marks[id].px[i], y: space.marks[id].py[i]})",
        [layer, index],
    )
    canvas.hover(position=position)


@pytest.mark.slow
def test_two_scenes_are_operated_apart_and_the_page_is_left_alone(page):
    before = page.evaluate(PAGE_STATE)
    links = embed(page, "first", "scene=links&frame=3")
    space = embed(page, "second", "scene=space&n=40&frame=2")
    assert page.locator(".stage h1").all_inner_texts() == ["Links make tables", "Space and cycles"]
    for stage in (links, space):
        assert stage.bounding_box() == stage.locator("xpath=../..").bounding_box()

    untouched = space.inner_text()
    links.locator("[data-setting=alpha] [type=range]").fill("1000")
    expect(links.locator(".slot-own").first).to_have_text("0.990")  # 100 / (100 + 1)
    assert space.inner_text() == untouched

    space.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_function("document.querySelector('#second .stage').dataset.frame > 3")
    space.get_by_role("button", name="Pause").click()
    assert links.get_attribute("data-frame") == "3"

    hover(space, "plane", "customers", 1)
    expect(space.locator("[data-panel=plane] canvas")).to_have_css("cursor", "grab")
    expect(links.locator("[data-panel=graph] canvas")).to_have_css("cursor", "auto")
    hover(links, "graph", "customers", 1)
    expect(links.locator("[data-panel=graph] canvas")).to_have_css("cursor", "grab")

    space.locator(".options button").first.click()
    space.get_by_role("button", name="Show me").click()
    expect(space.locator("[data-readout=Self-links]")).to_have_text("0")
    space.evaluate("root => root.stage.theme.toggle()")
    assert [stage.get_attribute("data-theme") for stage in (links, space)] == ["light", "dark"]

    # The app rewrites its address within 300 ms of a paint.
    page.wait_for_timeout(500)
    assert page.evaluate(PAGE_STATE) == before


def test_the_keys_stay_with_the_page(page):
    stage = embed(page, "first", "scene=links&frame=3")
    page.evaluate(
        "() => { window.heard = []; onkeydown = (e) => { if (!e.defaultPrevented) heard.push(e.key) } }"
    )
    keys = ["ArrowRight", "PageDown", "End", " ", "p", "]", "Escape"]
    stage.locator(".idea").click()
    for key in keys:
        page.keyboard.press(key)
    assert page.evaluate("heard") == keys
    assert [stage.get_attribute(name) for name in ("data-frame", "data-still")] == ["3", "true"]


def test_two_copies_of_a_scene_keep_their_own_labels_and_choices(page):
    first = embed(page, "first", "scene=exchangeability&frame=2")
    second = embed(page, "second", "scene=exchangeability&frame=2")
    second.locator("[value=rename]").check()
    expect(second.locator(".slot-new").first).to_be_visible()
    expect(first.locator("[value=trade]")).to_be_checked()
    ids = page.locator(".stage input[id]").evaluate_all("inputs => inputs.map((input) => input.id)")
    assert len(set(ids)) == len(ids) > 1


def test_a_stage_follows_the_width_of_its_element_and_can_be_taken_away(page):
    stage = embed(page, "first", "scene=links&frame=3")
    page.locator("#first").evaluate("element => element.style.width = '400px'")
    assert stage.locator(".side").bounding_box()["y"] > stage.locator(".panels").bounding_box()["y"] + 200
    assert stage.evaluate("root => root.scrollWidth") == 400
    stage.get_by_role("button", name="Play", exact=True).click()
    stage.evaluate("root => root.stage.dispose()")
    assert page.locator("#first").inner_html() == ""


@pytest.mark.slow
def test_a_chart_is_drawn_with_the_plotly_that_the_page_gives(page):
    stage = embed(page, "first", "scene=gallery&preset=quick&frame=3")
    assert stage.locator("[data-panel=bars] .plot").evaluate("plot => [...plot.data[0].y]") == [3, 9]
    expect(stage.locator("[data-panel=bars] .main-svg").first).to_be_visible()
