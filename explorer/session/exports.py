"""What the server makes for a visitor to take away. The browser makes figures, from what it has drawn."""

import base64
import html
import json
import posixpath
import re
from collections.abc import Iterator
from typing import Any

import segno

import ddcrp
from explorer.session.payload import pack
from explorer.session.player_files import PLOTLY, player_files
from explorer.view.panels import Arrangement, Chart, Column, Panel, Row

# Without it, Excel reads a CSV file in the system's old encoding.
BYTE_ORDER_MARK = "\ufeff"
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{styles}</style>
<script type="importmap">{modules}</script>
{plotly}
<body>
<script type="module">import {{ play }} from "shell/offline.js"; play("{reply}");</script>
</html>
"""


def export(kind: str, reply: dict[str, Any], argument: str = "") -> str:
    view = reply["view"]
    match kind:
        case "csv" if view.results:
            return BYTE_ORDER_MARK + ddcrp.files.to_csv(view.results())
        case "py" if view.script:
            return view.script()
        case "html":
            return view.html() if view.html else offline_page(reply)
        case "qr":
            return qr_code(argument)
    raise ValueError("this page has nothing of that kind to export")


def qr_code(url: str) -> str:
    """An image's address, or nothing for a link too long for a phone to read across a room."""
    return segno.make_qr(url).svg_data_uri(light="#fff", border=3, omitsize=True) if len(url) < 700 else ""


def offline_page(reply: dict[str, Any]) -> str:
    """One file that holds the player and this view, and plays with no server."""
    charts = any(isinstance(panel, Chart) for panel in panels_of(reply["view"].panels))
    modules = {
        name: _script(_bare(name, path.read_text("utf-8"))) for name, path in player_files(".js").items()
    }
    return PAGE.format(
        title=html.escape(reply["page"].title),
        styles="".join(path.read_text("utf-8") for path in player_files(".css").values()),
        modules=json.dumps({"imports": modules}),
        plotly=f'<script src="{_script(PLOTLY.read_text("utf-8"))}"></script>' if charts else "",
        reply=base64.b64encode(
            pack(reply | {"run": None, "frame": None, "damage": [], "origin": None})
        ).decode(),
    )


def panels_of(layout: Arrangement) -> Iterator[Panel]:
    if isinstance(layout, Row | Column):
        for part in layout.panels:
            yield from panels_of(part)
    else:
        yield layout


def _bare(name: str, source: str) -> str:
    """A module held in an address has no folder, so its imports must use the names in the import map."""
    folder = posixpath.dirname(name)
    return re.sub(
        r'from "(\.[^"]+)"', lambda m: f'from "{posixpath.normpath(posixpath.join(folder, m[1]))}"', source
    )


def _script(source: str) -> str:
    return f"data:text/javascript;charset=utf-8;base64,{base64.b64encode(source.encode()).decode()}"
