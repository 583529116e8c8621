"""Whatever is not clustered comes back as it was typed, from the command and from the Workbench."""

import contextlib
import csv
import io
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ddcrp import cli, files, fitting
from explorer.scenes.workbench import view
from explorer.scenes.workbench.settings import Settings
from explorer.scenes.workbench.source import Source
from explorer.scenes.workbench.upload import Upload
from explorer.session import exports
from explorer.session.visit import Visit
from tests.saved_files import ROWS

N = 6
EASILY_CHANGED = ["001", "1.10", "9100000000000001", "Y", "12%", "NA", "", "-", "1e5", "1,5", "-1,5", " a "]
EASILY_CHANGED += ["03/04/2021", "Average", "Total", "-999", "9.5*", "=1+1", "a\r\nb", "a\rb", '"', "e\u0301"]
CELL = st.one_of(
    st.sampled_from(EASILY_CHANGED),
    st.text("0123456789.,-+e% ", max_size=8),
    st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from('\t\r\n",;|'), max_size=12),
)
COLUMN = st.lists(CELL, min_size=N, max_size=N) | CELL.map(lambda cell: [cell] * N)
COLUMNS = st.lists(COLUMN, min_size=1, max_size=3)
SEPARATOR = st.sampled_from(",;\t")


def saved(columns, separator):
    text = io.StringIO(newline="")
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(["day", *(f"other {j}" for j in range(len(columns))), "depth"])
    writer.writerows([day, *cells, depth] for (day, depth), *cells in zip(ROWS[:N], *columns, strict=True))
    return text.getvalue().encode()


def check(result, columns):
    rows = list(csv.reader(io.StringIO(result.removeprefix("\ufeff"), newline="")))[1:]
    assert len(rows) == N
    for j, column in enumerate(columns, 1):
        for row, typed in zip(rows, column, strict=True):
            could_run = re.match(r"[\t\r\n]|\s*[-+=@＝＋－＠]", typed)
            assert row[j] == typed or (could_run and row[j] == "'" + typed)


def by_command(data):
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()):
        source = Path(folder, "in.csv")
        out = Path(folder, "out.csv")
        source.write_bytes(data)
        flags = ["--time", "day", "--values", "depth", "--draws", "2", "--alpha", "1", "--scale", "1"]
        assert cli.main(["fit", str(source), *flags, "--out", str(out)]) == 0
        return out.read_bytes().decode()


def by_workbench(data):
    choices = fitting.Choices(time="day", values=("depth",))
    upload = Upload(data, Source("Mine", files.read_table(data, strict=False), "", choices=choices))
    shown = view(Settings(upload, data="upload", method="prior"), Visit(patient=True))
    return exports.export("csv", {"view": shown})


@pytest.mark.slow
@pytest.mark.parametrize("fit", [by_command, by_workbench])
@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(COLUMNS, SEPARATOR)
@example([[cell] * N for cell in EASILY_CHANGED], ",")
def test_unused_cells_come_back_as_typed(fit, columns, separator):
    check(fit(saved(columns, separator)), columns)
