"""What a workbook's cells come back as."""

from datetime import timedelta

import pytest

from ddcrp import files, fitting
from tests.saved_files import workbook


@pytest.mark.parametrize(
    ("stored", "text"),
    [
        (timedelta(hours=26), "26:00:00"),
        (timedelta(hours=-1.5), "-1:30:00"),
        (timedelta(seconds=61.25), "0:01:01.250000"),
        (0.1 + 0.2, "0.30000000000000004"),
        (123456789012345, "123456789012345"),
        ("0007", "0007"),
    ],
)
def test_a_cell_comes_back_as_its_whole_stored_value(stored, text):
    table = files.read_table(workbook(A=[["v", "other"], [1.5, stored], [2.5, stored]]))
    assert table.typed["other"].tolist() == [text, text]


def test_an_empty_column_is_blamed_on_formulas_only_in_a_workbook():
    choices = fitting.Choices(values=("twice",))
    with pytest.raises(ValueError, match="formula with no saved value"):
        fitting.build_model(files.read_table(workbook(A=[["v", "twice"], [1.5], [2.5]])), choices)
    with pytest.raises(ValueError, match=r"in every row: 'twice'\.$"):
        fitting.build_model(files.read_table(b"v,twice\n1.5,\n2.5,\n"), choices)
