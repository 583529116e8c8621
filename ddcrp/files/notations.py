"""Notations that would be misread as ordinary numbers or dates, rewritten so that they cannot be."""

import re
from datetime import date, timedelta

from ddcrp.files.names import PLACE_WORDS, name_words

_DATE_WORDS = {"date", "datum", "fecha", "day", "month", "period", "time", "yyyymmdd", "yyyymm"}
_COMPACT_DATES = (
    re.compile(r"(1[6-9]\d\d|20\d\d)\.?(0[1-9]|1[0-2])([0-3]\d)?"),
    re.compile(r"(0[1-9]|1[0-2])\.(1[6-9]\d\d|20\d\d)"),
)
_SEASON = re.compile(r"(\d{4})[-/–](?:\d\d)?(\d\d)")
_FISCAL_YEAR = re.compile(r"FY ?(\d{4})")
_WEEK = re.compile(r"([12]\d{3})-?W(0[1-9]|[1-4]\d|5[0-3])")
_BEARING = re.compile(r"([\d.,]+) ?(°?) ?([NSEW])")


def compact_dates(name: str, texts: list[str], sample: list[str]) -> list[str] | None:
    """20210320, 202103 and 03.2021 pass as numbers, but the gaps between them would be wrong."""
    if sample and _DATE_WORDS & set(name_words(name)):
        for compact in _COMPACT_DATES:
            if 10 * sum(bool(compact.fullmatch(text)) for text in sample) >= 9 * len(sample):
                return [compact.sub(lambda match: " ".join(match.groups("")), text) for text in texts]
    return None


def plain_notation(name: str, texts: list[str]) -> list[str]:
    """The season 2009-10 and FY2009 become 2009, the week 2009-W05 its Monday, and 74°W becomes -74."""
    for pattern, plain in ((_FISCAL_YEAR, r"\1"), (_WEEK, _monday)):
        if _mostly_match(pattern, texts):
            return [pattern.sub(plain, text) for text in texts]
    if len(texts) > 1 and all(map(_is_season, texts)):
        return [text[:4] for text in texts]
    if not any(map(_BEARING.fullmatch, texts[:50])):
        return texts
    place = bool(PLACE_WORDS & set(name_words(name)))
    return [_signed(text, place) for text in texts]


def _mostly_match(pattern: re.Pattern[str], texts: list[str]) -> bool:
    if not any(map(pattern.fullmatch, texts[:50])):
        return False
    return 2 * sum(bool(pattern.fullmatch(text)) for text in texts) > len(texts)


def _monday(week: re.Match[str]) -> str:
    return str(date.fromisocalendar(int(week[1]), 1, 1) + timedelta(weeks=int(week[2]) - 1))


def _is_season(text: str) -> bool:
    match = _SEASON.fullmatch(text)
    return match is not None and (int(match[1]) + 1) % 100 == int(match[2])


def _signed(text: str, place: bool) -> str:
    """Without a degree sign, W may be watts, unless the column is a place."""
    match = _BEARING.fullmatch(text)
    return "-" * (match[3] in "SW") + match[1] if match and (place or match[2]) else text
