"""The router: the pages, in the order of the lesson."""

from explorer.component import show
from explorer.pages import Page

PAGES = [
    Page("links", "Links make tables", 1),
    Page("weights", "From the CRP to any weights", 2),
    Page("decay", "Decay and α", 3),
    Page("space", "Space and cycles", 4),
    Page("exchangeability", "Exchangeability", 5),
    Page("missing", "The missing customer", 6),
    Page("gibbs", "One Gibbs step", 7),
    Page("convergence", "Convergence", 8),
    Page("variational", "Variational inference", 9),
    Page("words", "Words", 10),
    Page("problems", "Problems"),
    Page("workbench", "Workbench"),
]


def main() -> None:
    show(PAGES)
