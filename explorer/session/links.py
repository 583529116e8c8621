"""The query string that restores a page: its scene, the settings that are not at default, the playhead."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode

from explorer.view.settings import SceneSettings

VERSION = "2"
LAST_FRAME = 9999  # A link to a frame beyond the end opens on the last.
_STOP = re.compile(r"([^_~]{1,40})~([0-9]{1,7})")


@dataclass
class Link:
    """`frame` is the playhead, and `more` counts how often a long run was continued.

    `stops` has the step at which each stopped run stays, by the run's name.
    """

    scene: str | None = None
    frame: int | None = None
    more: int = 0
    stops: dict[str, int] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    damage: list[str] = field(default_factory=list)

    def settings(self, kind: type[SceneSettings], changes: dict[str, Any], inputs: Any) -> SceneSettings:
        """The link's settings, after the changes that the user has made since, in order."""
        known = kind.declared
        wanted = {
            name: known[name].read(text) if name in known else text for name, text in self.texts.items()
        }
        for name, value in changes.items():
            for stale in known[name].resets if name in known else ():
                wanted.pop(stale, None)
            wanted[name] = value
        return kind(inputs, **{name: value for name, value in wanted.items() if value is not None})


def read(query: str) -> Link:
    texts = dict(parse_qsl(query, keep_blank_values=True))
    link = Link(scene=texts.pop("scene", None), texts=texts)
    # The manual's links had no version while format 1 was current, and are in teachers' slides.
    version = texts.pop("v", "1")
    if version == "1":
        _upgrade_from_1(link)
    elif version != VERSION:
        link.damage.append("its format (it was made by another version, so the picture may differ)")
    for name in ("frame", "more"):
        if (text := texts.pop(name, None)) is None:
            continue
        if text.isdecimal() and len(text) < 8:
            setattr(link, name, int(text))
        else:
            link.damage.append(f"{name} (it must be a whole number)")
    if (text := texts.pop("stopped", None)) is not None:
        stops = [_STOP.fullmatch(part) for part in text.split("_")]
        link.stops = {stop[1]: int(stop[2]) for stop in stops if stop}
        if not all(stops):
            link.damage.append("where its run was stopped")
    return link


def _upgrade_from_1(link: Link) -> None:
    """Format 1 had no setting for the Workbench's model, which was always the mixture. Nor had it CO₂."""
    if link.scene == "workbench" and link.texts.get("data") != "co2":
        link.texts.setdefault("model", "mixture")


def write(scene: str, settings: SceneSettings, more: int = 0, stops: Mapping[str, int] | None = None) -> str:
    """The player adds `frame`, because only it knows the playhead."""
    texts = {name: settings.fixed[name].write(settings.values[name]) for name in settings.changed}
    if more:
        texts["more"] = str(more)
    if stops:
        texts["stopped"] = "_".join(f"{name}~{step}" for name, step in sorted(stops.items()))
    return urlencode({"v": VERSION, "scene": scene, **texts})


def link_to(scene: str, settings: SceneSettings, frame: int = LAST_FRAME) -> str:
    """The link that opens a scene with these settings, paused on this frame."""
    return f"{write(scene, settings)}&frame={frame}"
