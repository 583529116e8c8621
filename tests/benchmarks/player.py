"""The app in Chromium at 1280×720: frames a second, slider to paint, and each page's first picture."""

import itertools
import os
import tempfile

import numpy as np

from explorer.app import PAGES
from tests.browser.driver import App, chromium
from tests.browser.server import Server

PLAY = """({stage}) => new Promise((resolve) => {
  const times = [];
  stage.clock.seek(Math.round(stage.clock.last * 0.6));
  stage.clock.play();
  stage.requestPaint();
  const count = (now) => {
    times.push(now);
    if (stage.clock.playing && now - times[0] < 3000) requestAnimationFrame(count);
    else resolve((1000 * (times.length - 1)) / (now - times[0]));
  };
  requestAnimationFrame(count);
})"""

# From the slider's input event to the start of the frame after the one that drew the reply.
SLIDE = """(slider, position) => new Promise((resolve) => {
  const root = slider.closest(".stage"), began = performance.now();
  slider.value = position;
  slider.dispatchEvent(new Event("input"));
  const { id, idle } = root.stage.channel;
  if (idle) return resolve(null);
  new MutationObserver((_, observer) => {
    if (root.dataset.painted < id) return;
    observer.disconnect();
    setTimeout(() => resolve(performance.now() - began));
  }).observe(root, { attributeFilter: ["data-painted"] });
})"""

NOTE_FIRST_PAINT = """new MutationObserver(() => (window.firstPaint ??= performance.now()))
  .observe(document, { subtree: true, attributeFilter: ["data-painted"] })"""


def slide(app, slider, positions):
    delays = []
    for position in positions:
        delays.append(slider.evaluate(SLIDE, int(position)))
        app.finish()
    return [delay for delay in delays if delay is not None]


def crowds():
    with Server() as server, chromium() as browser:
        server.wait_until_idle()
        app = App(browser, server.url)
        for page, n in itertools.product((PAGES[0], PAGES[2]), (30, 300, 2000)):
            rate = app.open(page.name, n=n, frame=0).finish().stage.evaluate(PLAY)
            delays = slide(
                app.seek(-1), app.page.locator("[data-setting=alpha] [type=range]"), np.linspace(300, 700, 20)
            )
            yield {
                "Page": page.title,
                "Customers": n,
                "Frames a second": round(rate),
                "Slider to paint, median (ms)": round(np.median(delays)),
                "Slowest of 20 (ms)": round(max(delays)),
            }


def first_picture(browser, server, name):
    """A new visitor, with nothing in the browser's cache."""
    app = App(browser, server.url)
    app.page.add_init_script(NOTE_FIRST_PAINT)
    return app, round(app.open(name).page.evaluate("firstPaint") / 1000, 2)


def pages():
    with Server() as server, chromium() as browser:
        server.wait_until_idle()
        for page in PAGES:
            app, seconds = first_picture(browser, server, page.name)
            playable = app.finish().page.get_by_label("Playhead").is_visible()
            rate = round(app.stage.evaluate(PLAY)) if playable else ""
            sliders = app.page.locator(".controls [type=range]:visible")
            delays = slide(app, sliders.first, [100, 500, 200, 600, 0, 400, 150]) if sliders.count() else []
            yield {
                "Page": page.title,
                "First picture (s)": seconds,
                "Frames a second": rate,
                "Slider to paint, median (ms)": round(np.median(delays)) if delays else "",
            }
            app.context.close()


def cold_start():
    with (
        chromium() as browser,
        tempfile.TemporaryDirectory() as cache,
        Server(env=os.environ | {"NUMBA_CACHE_DIR": cache}) as server,
    ):
        yield {"Page": PAGES[0].title, "First picture (s)": first_picture(browser, server, None)[1]}


TABLES = {
    "Two scenes, by number of customers": crowds,
    "Every page, with its opening settings": pages,
    "The home page, while Numba compiles from an empty cache": cold_start,
}
