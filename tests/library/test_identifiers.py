"""Long numbers that name things are not clustered, and long numbers that measure things are."""

import pytest

from ddcrp import files, fitting


@pytest.mark.parametrize(
    ("name", "cells", "is_value"),
    [
        ("paid with", [4000123412341234, 5100987698769871, 4000555512340017], False),
        ("paid with", [4000123412341234, 340098769876987, 4000123412341234], False),
        ("ean", [4001234567891, 4009876543217, 4005555123406], False),
        ("gdp", [21433224697123, 20893743833456, 23315080560789], True),
        ("gdp", [9546134000000000, 8615704500000000, 7831726000000000], True),
    ],
)
def test_long_numbers(name, cells, is_value):
    rows = "".join(f"{v},{cell}\n" for v, cell in zip([1.5, 4.5, 2.5], cells, strict=True))
    columns = fitting.choose_columns(files.read_table(f"v,{name}\n{rows}".encode()), fitting.Choices())
    assert columns.values == (("v", name) if is_value else ("v",))
