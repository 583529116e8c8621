"""What a user may say about a file, where the reader would otherwise guess."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ddcrp._runtime import checks
from ddcrp.files.errors import quoted

# A separator that no file uses, so that each line is one cell.
ONE_COLUMN = "\x1f"
# Stands for columns aligned by runs of spaces, whose cells may hold single spaces.
ALIGNED = "  "
SEPARATORS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "bar": "|",
    "space": " ",
    "aligned": ALIGNED,
    "none": ONE_COLUMN,
}
_LINES = re.compile(r"(\d{1,9})(?:[-–](\d{1,9}))?")
# A comma between two digits is part of a number, such as -99,9.
_BETWEEN_MARKS = re.compile(r"(?<!\d),|,(?!\d)")
_MOST_LINES = 1_000_000


@dataclass(frozen=True)
class Overrules:
    """The checked options of ``read_table``. Whatever is None is guessed."""

    separator: str | None = None
    header: int | None = None
    encoding: str | None = None
    missing: tuple[str, ...] | None = None
    skip: frozenset[int] = frozenset()
    keep: frozenset[int] = frozenset()

    def __post_init__(self) -> None:
        if self.header is not None:
            checks.count("The header's line", self.header, least=0)
        if both := self.skip & self.keep:
            raise ValueError(f"Line {min(both)} cannot be both skipped and kept")
        if self.header in self.skip | self.keep:
            raise ValueError(f"Line {self.header} is the header, so it cannot be skipped or kept as a row")
        if self.header and min(self.keep, default=self.header) < self.header:
            raise ValueError(f"Line {min(self.keep)} is above the header, so it cannot be kept as a row")

    def leaves_out(self, line: int) -> bool:
        """Whether the user has said that this line is no part of the table."""
        return line in self.skip or line < (self.header or 0)


def separator_called(name: str | None) -> str | None:
    """The separator that a key of ``SEPARATORS``, or a single character, stands for."""
    if name is None:
        return None
    separator = "\t" if name == r"\t" else SEPARATORS.get(name.lower(), name)
    if separator != ALIGNED and (len(separator) != 1 or separator in '"\r\n'):
        raise ValueError(
            f"The separator must be one character or one of {', '.join(SEPARATORS)}, not {quoted(name)}"
        )
    return separator


def marks_as_text(marks: str | float | Iterable[str | float] | None) -> tuple[str, ...] | None:
    if marks is None:
        return None
    several = [marks] if isinstance(marks, str | int | float) else marks
    return tuple(mark.strip() for given in several for mark in _BETWEEN_MARKS.split(str(given)))


def line_numbers(lines: str | Iterable[int]) -> frozenset[int]:
    """The lines in a text such as "1-3, 40", or in a collection of numbers."""
    if not isinstance(lines, str):
        return frozenset(checks.count("A line's number", line) for line in lines)
    numbers: set[int] = set()
    for part in re.findall(r"[^\s,;]+", re.sub(r" ?([-–]) ?", r"\1", lines)):
        match = _LINES.fullmatch(part)
        first, last = map(int, match.groups(match[1])) if match else (0, 0)
        if not 1 <= first <= last:
            raise ValueError(f"Lines are numbered from 1 and written like 1-3,40, not {quoted(part)}")
        if len(numbers) + last - first >= _MOST_LINES:
            raise ValueError(f"At most {_MOST_LINES:,} lines can be skipped or kept")
        numbers.update(range(first, last + 1))
    return frozenset(numbers)
