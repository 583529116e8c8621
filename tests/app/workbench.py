"""Builds the Workbench's views, and reads them."""

from ddcrp import files
from explorer.scenes.workbench import Settings, view
from explorer.scenes.workbench.source import Source
from explorer.scenes.workbench.upload import Upload
from explorer.session.exports import panels_of
from explorer.session.visit import Visit


def show(inputs=None, **settings):
    chosen = Settings(inputs, **settings)
    assert not chosen.refused
    return view(chosen, Visit(patient=True))


def readouts(shown):
    return {r.label: r.value if isinstance(r.value, str) else r.value[-1] for r in shown.readouts}


def panel(shown, name):
    return next(each for each in panels_of(shown.panels) if each.id == name)


def uploaded(frame):
    """Its script expects to be given `table` and `edges`."""
    return Upload("key", Source("Mine", files.Table(frame), ""))
