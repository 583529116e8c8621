"""The problem set: twelve problems made from a seed, with a key that stays hidden until it is asked for."""

from collections.abc import Sequence

import pandas as pd

from explorer.scenes.problems.kinds import CONVENTIONS, Problem, problem_set, unbroken
from explorer.scenes.problems.sheet import sheet
from explorer.scenes.shared.scripts import program
from explorer.session.visit import Visit
from explorer.view import View
from explorer.view.controls import Button, Download, Hint
from explorer.view.panels import Column, Note, Row
from explorer.view.settings import Choice, Integer, SceneSettings, Toggle
from explorer.view.theme import GOOD

PARTS = {
    "links": "Links and weights",
    "decay": "Decay and cycles",
    "order": "Order, and a Gibbs step",
    "inference": "Inference and words",
}
ON_A_PAGE = 3
SETS = 999


class Settings(SceneSettings):
    seed = Integer("Set number (its seed)", 1, 1, SETS, resets=["answers"])
    part = Choice("Part", "links", PARTS)
    answers = Toggle("Show the answer key")


def view(s: Settings, visit: Visit) -> View:
    problems = problem_set(s.seed)
    first = ON_A_PAGE * list(PARTS).index(s.part)
    cards = [card(k + 1, problems[k], s.answers) for k in range(len(problems))[first : first + ON_A_PAGE]]
    name = f"ddcrp_problems_{s.seed}"
    return View(
        idea="Twelve problems to work by hand. Each set has its own numbers, and its own key.",
        about=CONVENTIONS,
        controls=[
            "seed",
            Button("New set", {"seed": s.seed % SETS + 1}),
            "answers",
            Hint("All twelve, as one file to print or send:"),
            Download("Save the problems", f"{name}.html", sheet(problems, s.seed, key=False), primary=True),
            Download("Save with the key", f"{name}_key.html", sheet(problems, s.seed, key=True)),
        ],
        tabs="part",
        panels=Column(cards),
        results=lambda: results(problems, s.answers),
        script=lambda: script(problems, s.answers),
        html=lambda: sheet(problems, s.seed, key=s.answers),
    )


def card(number: int, problem: Problem, key: bool) -> Row:
    text = f"{problem.prompt}\nWhy: {problem.working}" if key else problem.prompt
    answer = {f"Answer: {problem.written}": GOOD} if key else {}
    words = Note(f"problem-{number}", f"{number}. {problem.topic}", unbroken(text), legend=answer)
    return Row([words, problem.sketch.picture(f"sketch-{number}", size=0.5)])


def results(problems: Sequence[Problem], key: bool) -> pd.DataFrame:
    table = pd.DataFrame({"problem": [problem.prompt for problem in problems]})
    return table.assign(answer=[float(problem.answer) for problem in problems]) if key else table


def script(problems: Sequence[Problem], key: bool) -> str:
    prompts = "".join(f"    {problem.prompt!r},\n" for problem in problems)
    table = f'problems = [\n{prompts}]\nresults = pd.DataFrame({{"problem": problems}})'
    if not key:
        return program(table)
    answers = "".join(f"    {problem.code},\n" for problem in problems)
    return program(f'{table}\nanswers = [\n{answers}]\nresults["answer"] = np.array(answers, dtype=float)')
