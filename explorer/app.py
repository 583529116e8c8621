"""The router: the pages, in the order of the lesson."""

import streamlit as st

from explorer.assets import PLAYER
from explorer.component import show
from explorer.pages import Page

PAGES = [
    Page("links", "Links make tables", 1),
    Page("workbench", "Workbench"),
]


def main() -> None:
    st.set_page_config(page_title="ddCRP Explorer", page_icon=str(PLAYER / "icon.png"), layout="wide")
    show(PAGES)
