"""The names of columns."""

import re
import unicodedata
from collections import Counter

LATITUDES = {"lat", "latitude"}
LONGITUDES = {"lon", "long", "lng", "longitude"}
PLACE_WORDS = LATITUDES | LONGITUDES


def name_words(name: str) -> list[str]:
    """The lower-case words of a column's name: "Start_Date (UTC)" gives start, date, utc."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|ID$)", " ", unicodedata.normalize("NFC", name))
    return re.findall(r"[^\W_]+", spaced.casefold())


def distinct_names(names: list[str]) -> list[str]:
    """Tidy names that differ whatever their letter case. A column with no name is numbered."""
    taken: dict[str, str] = {}
    repeats: Counter[str] = Counter()
    for k, given in enumerate(names):
        name = base = unicodedata.normalize("NFC", " ".join(given.split())) or f"column {k + 1}"
        while name.casefold() in taken:
            repeats[base] += 1
            name = f"{base} ({repeats[base] + 1})"
        taken[name.casefold()] = name
    return list(taken.values())


def is_numbered(name: str) -> bool:
    """Whether the file gave the column no name."""
    return re.fullmatch(r"column \d+", name) is not None
