"""The one Streamlit component, which draws every page."""

import json
import time
from collections.abc import Sequence
from urllib.parse import urlencode

import streamlit as st

from explorer.server import sharing
from explorer.session import links
from explorer.session.page import Page
from explorer.session.payload import pack
from explorer.session.player_files import PLAYER, player_files
from explorer.session.replies import FAULT, Request, find, log, reply
from explorer.session.visit import Visit

_files = json.dumps([*player_files(".css"), *player_files(".js")])
_entry = f"const FILES = {_files};\n" + (PLAYER / "shell" / "entry.js").read_text("utf-8")
_mount = st.components.v2.component("player", js=_entry, isolate_styles=False)


@st.cache_resource(scope="session", on_release=Visit.disconnect, show_spinner=False)
def _watch_connection(_visit: Visit) -> Visit:
    """Streamlit empties a session's cache when its connection closes, and has no other signal for that."""
    return _visit


def show(pages: Sequence[Page]) -> None:
    """Answers the player's latest request. That holds the whole state, so it survives a lost session."""
    asked = st.session_state.get("player", {}).get("request")
    request = Request(**asked) if asked else Request(urlencode(st.query_params.to_dict()))
    page = find(pages, links.read(request.link))
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
        st.set_page_config(page_title="ddCRP Explorer")
    visit = _watch_connection(st.session_state["visit"])
    if st.session_state.get("page") != page.name:
        st.session_state["page"] = page.name
        visit.leave()
    scene = page.load()
    try:
        with st.container(key="drawer"):
            inputs = scene.inputs() if hasattr(scene, "inputs") else None
        answer = reply(pages, request, visit, inputs, sharing.origin)
    except Exception:  # The player must always get a reply, or the page would wait for ever.
        log.exception("Failed to read the inputs or settings of %s", page.name)
        answer = reply(pages, Request(f"scene={page.name}", request.id), visit, origin=sharing.origin) | {
            "view": None,
            "error": FAULT,
        }
    # The browser ignores a reply that equals the last, as a new session's first one might.
    _mount(key="player", data=pack(answer | {"sent": time.time()}), on_request_change=lambda: None)
