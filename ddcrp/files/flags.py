"""The flags that publishers put beside a number, to say that it is estimated, provisional or revised."""

import re

# A footnote's symbol, letters in brackets, or letters after a space. The letters leave out those, such as
# k, m and g, that would change the size of the number.
_FLAGGED = re.compile(r"(.{0,40}\d) ?(?:[*#†‡]{1,3}|\([a-zA-Z]\)|\[[a-zA-Z]\]| [bcdefprsu]{1,3}| [AEPR])")


def without_flag(cell: str) -> str:
    match = _FLAGGED.fullmatch(cell)
    return match[1] if match else cell


def without_flags(texts: list[str]) -> list[str]:
    """A column's texts without their flags. If every text ends in a letter, those are units or names."""
    if all(text[-1].isalpha() for text in texts):
        return texts
    return [text if text[-1].isdigit() else without_flag(text) for text in texts]
