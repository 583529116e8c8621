"""The errors that a user can answer, and the wording that messages share."""

from collections.abc import Sequence


class AmbiguousError(ValueError):
    """A file can be read in two ways, and only its owner can say which is right.

    Attributes
    ----------
    cause : str
        What is ambiguous, with an example from the file.
    option : str
        The keyword of `read_table` that settles it.
    answers : dict
        Each value that the option can take, and what it would mean for this file.
    """

    def __init__(self, cause: str, option: str, answers: dict[str, str]) -> None:
        super().__init__(cause, option, answers)
        self.cause = cause
        self.option = option
        self.answers = answers

    def __str__(self) -> str:
        return f"{self.cause}. Pass " + " or ".join(f"{self.option}={answer!r}" for answer in self.answers)


class MisreadError(ValueError):
    """A file could not be read, perhaps because of a guess that its owner can overrule.

    Attributes
    ----------
    cause : str
        The message. It names no option, since the command and the app offer them in different ways.
    remedies : dict
        Each keyword of `read_table` that may help, with a list of words to try as its value. A word in
        capitals, such as LINE, may stand for what only the user can tell.
    """

    def __init__(self, cause: str, remedies: dict[str, list[str]]) -> None:
        super().__init__(cause, remedies)
        self.cause = cause
        self.remedies = remedies

    def __str__(self) -> str:
        return self.cause


def quoted(text: str) -> str:
    """A user's text for a message: short, on one line, and with no control characters."""
    return repr(text if len(text) <= 40 else text[:39] + "…")


def counted(count: int, noun: str) -> str:
    """A count and its noun, for a message.

    Parameters
    ----------
    count : int
    noun : str
        In the singular. Its plural must add an s.

    Returns
    -------
    str
        For example "1 table" or "1,200 tables".
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[object], most: int = 6) -> str:
    """The first few items, with text quoted."""
    shown = ", ".join(quoted(item) if isinstance(item, str) else str(item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def first_few(notes: Sequence[str], most: int = 6) -> list[str]:
    """Notes about columns, of which a wide file could have thousands."""
    if len(notes) <= most + 1:
        return list(notes)
    return [*notes[:most], f"There are {len(notes) - most:,} more notes like these, about other columns."]


def on_lines(lines: Sequence[int]) -> str:
    return f"line{'' if len(lines) == 1 else 's'} {listed(lines)}"


def bad_cell(column: str, line: int, cell: str, cause: str) -> ValueError:
    return ValueError(f"Column {quoted(column)}, line {line}: {quoted(cell)} {cause}")
