"""The frame of every Plotly figure. The player adds the theme's fonts, grid and margins."""

import html
from collections.abc import Mapping
from typing import Any

Figure = dict[str, Any]


def figure(*traces: Mapping[str, Any], x: str = "", y: str = "", **layout: Any) -> Figure:
    """Plotly's JSON form, which skips the cost of `go.Figure`. `x` and `y` are the axes' titles."""
    for axis, title in (("xaxis", x), ("yaxis", y)):
        layout[axis] = {"title": {"text": literal(title)}, **layout.get(axis, {})}
    return {"data": list(traces), "layout": layout}


def literal(text: object) -> str:
    """Plotly reads tags in its labels, so a user's words go through this."""
    return html.escape(str(text), quote=False)
