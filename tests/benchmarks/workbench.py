"""The Workbench in Chromium, once compiled: from choosing data until it moves, and until its result."""

import time

from ddcrp import datasets
from explorer.scenes.workbench.presets import PRESETS
from tests.benchmarks.inference_scenes import UNTIL_MOVING
from tests.browser.driver import App, chromium
from tests.browser.server import Server


def built_in():
    """Each data set is chosen for the first time since the server started."""
    with Server() as server, chromium() as browser:
        app = App(browser, server.url).open("workbench", data="drawn").finish()
        for name, preset in PRESETS.items():
            if name not in ("drawn", "upload"):
                start = time.perf_counter()
                moving = app.stage.evaluate(UNTIL_MOVING, ["data", name])
                app.finish()
                yield {
                    "Data": preset.label,
                    "Moving (ms)": round(moving),
                    "Result (s)": round(time.perf_counter() - start, 1),
                    "Converged": app.readout("Converged?"),
                }


def uploads():
    with Server() as server, chromium() as browser:
        app = App(browser, server.url).open("workbench").finish()
        for rows in (100, 8_000, 100_000):
            data = datasets.segments(rows, seed=0).frame.to_csv(index=False).encode()
            chooser = (
                app.open("workbench", data="upload", model="mixture").page.locator("input[type=file]").first
            )
            start = time.perf_counter()
            chooser.set_input_files({"name": "segments.csv", "mimeType": "text/csv", "buffer": data})
            app.page.wait_for_selector("[data-readout='Tables shown']")
            moving = time.perf_counter() - start
            app.finish()
            yield {
                "Rows": f"{rows:,}",
                "Moving (s)": round(moving, 1),
                "Result (s)": round(time.perf_counter() - start, 1),
                "Tables (5 are true)": app.readout("Tables found"),
            }


TABLES = {"The Workbench's data sets": built_in, "Uploads as a mixture, everything learned": uploads}
