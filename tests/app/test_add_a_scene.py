"""“Add a scene” works as it is written, in a copy of the app and a process of its own."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RECIPE = (ROOT / "docs/architecture.md").read_text("utf-8").split("\n## Add a scene\n")[1]
OPEN_THE_PAGE = """
import sys
from explorer.app import PAGES
from explorer.session.payload import pack
from explorer.session.replies import Request, reply
from explorer.session.visit import Visit

answer = reply(PAGES, Request(sys.argv[1]), Visit(patient=True))
assert (answer["page"], answer["damage"], answer.get("error")) == (PAGES[-1], [], None)
assert pack(answer)
shown = answer["view"].results()
exec(answer["view"].script(), exported := {})
assert shown.equals(exported["results"]) and shown["tables"].min() > 10
"""


def stated(pattern):
    return re.search(pattern, RECIPE, re.DOTALL)[1]


@pytest.mark.slow
def test_the_recipe_gives_a_page(tmp_path):
    shutil.copytree(ROOT / "explorer", tmp_path / "explorer")
    (tmp_path / stated(r"Save this as `(.*?)`")).write_text(stated(r"```python\n(.*?)```"), "utf-8")
    app = tmp_path / stated(r"`PAGES` in `(.*?)`")
    page = stated(r"Add `(Page.*?)` to the end")
    app.write_text(app.read_text("utf-8").replace("\n]\n", f"\n    {page}\n]\n"), "utf-8")
    # Python looks in its working folder first, so it finds the copy of the app and the usual library.
    command = [sys.executable, "-c", OPEN_THE_PAGE, stated(r"8501/\?(.*?)>")]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)
