"""A user's table in, and results out."""

from ddcrp.files.edges import Edges, read_edges
from ddcrp.files.errors import AmbiguousError, MisreadError, counted
from ddcrp.files.limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from ddcrp.files.overrules import SEPARATORS
from ddcrp.files.reader import read_table
from ddcrp.files.table import Table
from ddcrp.files.writer import to_csv

__all__ = [
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_COLUMNS",
    "MAX_ROWS",
    "SEPARATORS",
    "AmbiguousError",
    "Edges",
    "MisreadError",
    "Table",
    "counted",
    "read_edges",
    "read_table",
    "to_csv",
]
