"""The web server: Streamlit, with routes for the player's modules and Plotly's bundle."""

import gc
import threading
import tomllib
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

import ddcrp
from explorer import app, theme
from explorer.component import PLAYER

PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))


class Modules(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        # Checked on every load, so that a browser never mixes the modules of two versions.
        response.headers["Cache-Control"] = "no-cache"
        return response


def plotly_bundle(request: Request) -> Response:
    return FileResponse(PLOTLY, headers={"Cache-Control": "max-age=86400"})


def options() -> dict[str, Any]:
    sections = tomllib.loads(Path(__file__).with_name("config.toml").read_text("utf-8"))
    flat = {
        f"{section}.{name}": value for section, table in sections.items() for name, value in table.items()
    }
    return flat | theme.streamlit_options()


def warm_up() -> None:
    """Loads the scenes and compiles the kernels while the first page is already being served."""
    app.PAGES[0].module  # noqa: B018
    if hasattr(ddcrp, "warm_up"):
        ddcrp.warm_up()
    # What is loaded by now lives for ever, and later collections need not walk through it.
    gc.collect()
    gc.freeze()


def serve(address: str, port: int, on_ready: Callable[[], None]) -> None:
    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        threading.Thread(target=warm_up, daemon=True).start()
        on_ready()
        yield

    routes = [Route("/player/plotly.min.js", plotly_bundle), Mount("/player", Modules(directory=PLAYER))]
    server = st.App(app.main, routes=routes, lifespan=lifespan)
    server.run(config=options() | {"server.address": address, "server.port": port})
