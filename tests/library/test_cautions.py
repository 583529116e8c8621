import numpy as np

from ddcrp import files
from ddcrp.fitting.cautions import cautions


def test_a_far_value_is_named_with_its_line_in_the_file():
    cells = np.random.default_rng(0).normal(size=30).round(2).astype(str).tolist()
    cells[3] = ""
    cells[7] = "-4321.5"
    text = "# A comment\nday,flow\n" + "".join(f"{day},{cell}\n" for day, cell in enumerate(cells))
    (note,) = cautions(files.read_table(text.encode()), ("flow",), "gaussian")
    line = text.splitlines().index("7,-4321.5") + 1
    assert note.startswith(f"The value -4321.5 in 'flow' (line {line}) is so far from the rest")
