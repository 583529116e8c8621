"""The frame of every Plotly figure. The player adds the theme's fonts, grid and margins."""

import html
from collections.abc import Mapping
from typing import Any

Figure = dict[str, Any]


def figure(*traces: Mapping[str, Any], x: str = "", y: str = "", **layout: Any) -> Figure:
    """Make a figure for a `Chart`, in Plotly's JSON form, which is much quicker to build than ``go.Figure``.

    Parameters
    ----------
    *traces : mapping
    x, y : str
        The titles of the axes.
    **layout
        The rest of Plotly's layout.

    Returns
    -------
    dict
    """
    for axis, title in (("xaxis", x), ("yaxis", y)):
        layout[axis] = {"title": {"text": literal(title)}, **layout.get(axis, {})}
    return {"data": list(traces), "layout": layout}


def literal(text: object) -> str:
    """Plotly reads tags in its labels, so a user's words go through this."""
    return html.escape(str(text), quote=False)
