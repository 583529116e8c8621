"""A column of numbers, with either decimal mark, thousands separators, signs and units."""

import re
from collections import Counter

import numpy as np

_SYMBOLS = str.maketrans("−–－．，\xa0\u202f\u2009’", "---.,   '")
_DIGITS = {
    "point": re.compile(r"(?:[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d+)(?:\.\d*)?|\.\d+"),
    "comma": re.compile(r"(?:[1-9]\d{0,2}(?:[. ']\d{3})+|\d+)(?:,\d+)?|,\d+"),
}
_TO_PLAIN = {"point": str.maketrans("", "", ", '"), "comma": str.maketrans(",", ".", ". '")}
_CELL = re.compile(
    r"(?P<open>\()?(?P<sign>[-+]?) ?(?P<currency>[$€£¥₹]?) ?(?P<inner>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?P<power>[eE][-+]?\d+)?(?P<after>-?)"
    r" ?(?P<unit>[%‰$€£¥₹°]|°?[^\W\d_]{1,8}(?:/[^\W\d_]{1,3})?[23]?)?(?(open)\))"
)
_NOT_PLAIN = re.compile(r"[^0-9eE.+-]")


def looks_like_number(cell: str) -> bool:
    match = _CELL.fullmatch(cell.translate(_SYMBOLS))
    return match is not None and any(digits.fullmatch(match["digits"]) for digits in _DIGITS.values())


def number_readings(cells: list[str]) -> dict[str, np.ndarray]:
    """The cells' values under each decimal mark that reads the most of them: "point", "comma" or "either".

    A cell that cannot be read is NaN. Two readings come back only if they differ.
    """
    plain = plain_numbers(cells)
    if plain is not None and not all(map(_DIGITS["comma"].fullmatch, (c.lstrip("+-") for c in cells))):
        return {"point": plain}
    if plain is not None and not any("." in cell for cell in cells):
        return {"either": plain}
    matches = _with_one_unit([_CELL.fullmatch(cell.translate(_SYMBOLS)) for cell in cells])
    readings = {mark: np.array([_value(match, mark) for match in matches]) for mark in _DIGITS}
    if np.array_equal(readings["point"], readings["comma"], equal_nan=True):
        return {"either": readings["point"]}
    most = max(np.isfinite(values).sum() for values in readings.values())
    return {mark: values for mark, values in readings.items() if np.isfinite(values).sum() == most}


def plain_numbers(cells: list[str]) -> np.ndarray | None:
    """The values, if every cell is written as a program would write it."""
    if _NOT_PLAIN.search("".join(cells)):
        return None
    try:
        return np.array(cells, dtype=float)
    except ValueError:
        return None


def _with_one_unit(matches: list[re.Match[str] | None]) -> list[re.Match[str] | None]:
    """Keep the cells in the column's usual unit: "3 km" among metres, or "12x", must not pass as a number."""
    units = [match and match["currency"] + (match["unit"] or "") for match in matches]
    counts = Counter(unit for unit in units if unit is not None)
    usual = max(counts, key=counts.__getitem__, default="")
    return [
        match if match and (unit == usual or (not unit and not match["digits"].strip("0.,"))) else None
        for match, unit in zip(matches, units, strict=True)
    ]


def _value(match: re.Match[str] | None, mark: str) -> float:
    if match is None or not _DIGITS[mark].fullmatch(match["digits"]):
        return np.nan
    minuses = (match["sign"] + match["inner"] + match["after"]).count("-") + bool(match["open"])
    size = float(match["digits"].translate(_TO_PLAIN[mark]) + (match["power"] or ""))
    return (size, -size)[minuses] if minuses < 2 else np.nan
