"""A problem set as one HTML file, laid out for printing."""

from collections.abc import Sequence
from html import escape

from explorer.scenes.problems.problem import CONVENTIONS, Problem, unbroken

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>
  @page {{ margin: 18mm; }}
  body {{ max-width: 44em; margin: 2.5em auto; padding: 0 1em; font: 11pt/1.45 Georgia, serif; }}
  header {{ display: flex; justify-content: space-between; align-items: center; border-bottom: solid; }}
  h1 {{ margin: 0 0 0.3em; font-size: 1.6em; }}
  ol {{ padding-left: 1.8em; }}
  li {{ break-inside: avoid; margin-top: 0.9em; }}
  li::marker {{ font-weight: bold; }}
  .room {{ height: 4.6em; border-bottom: 0.5pt solid #bbb; }}
  .answer {{ margin: 0.35em 0 0; padding-left: 0.7em; border-left: 2pt solid #0a7350; }}
  @media print {{ body {{ margin: 0; max-width: none; }} button {{ display: none; }} }}
</style>
<header><h1>{title}</h1><button onclick="print()">Print</button></header>
<main>
<p><i>{conventions}</i></p>
<ol>
{items}
</ol>
</main>
</html>
"""


def sheet(problems: Sequence[Problem], seed: int, *, key: bool) -> str:
    """Without the key the file holds no answers, and leaves room to work in."""
    title = f"The ddCRP: {'key to ' if key else ''}problem set {seed}"
    items = "\n".join(_item(problem, key) for problem in problems)
    return PAGE.format(title=title, conventions=escape(CONVENTIONS), items=unbroken(items))


def _item(problem: Problem, key: bool) -> str:
    answer = f'<p class="answer"><b>Answer: {problem.written}.</b> {escape(problem.working)}</p>'
    below = answer if key else '<div class="room"></div>'
    return f"<li><b>{escape(problem.topic)}.</b> {escape(problem.prompt)}{below}</li>"
