"""Turning a file's bytes into text."""

import re

from bs4.dammit import UnicodeDammit

from ddcrp.files.errors import MisreadError, quoted

_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]")
_WORD_BEYOND_ASCII = re.compile(r"[A-Za-z]{0,20}[^\0-\x7f][^\0-@]{0,20}")


def decode(data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a note if its encoding had to be assumed."""
    text, notes = _in_assumed_encoding(data) if encoding is None else (_in_encoding(data, encoding), [])
    text = text.removeprefix("\ufeff").replace("\0", "")
    if len(_CONTROL.findall(text[:2000])) > 5:
        cause = "The file is neither a workbook nor text, unless it is UTF-16 with no byte order mark"
        raise MisreadError(cause, {"encoding": ["utf-16-le"]})
    return text, notes


def _in_assumed_encoding(data: bytes) -> tuple[str, list[str]]:
    """Nothing can tell old encodings apart in a short file, so the user is shown a word to judge by."""
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    assumed = decoded.original_encoding or "utf-8"
    is_unicode = assumed.lower().startswith("utf") and not decoded.contains_replacement_characters
    if is_unicode or not (word := _WORD_BEYOND_ASCII.search(text)):
        return text, []
    return text, [
        f"The file is not Unicode, so the encoding {assumed} was assumed. One word reads {quoted(word[0])}. "
        "If that is garbled, give the right encoding."
    ]


def _in_encoding(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise ValueError(
            f"There is no encoding called {quoted(encoding)}. Examples are utf-8, cp1251, gbk and shift_jis"
        ) from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"Line {line} is not in the encoding {quoted(encoding)}") from None
