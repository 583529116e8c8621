"""The app: its pages in the order of the lesson, and the `ddcrp-explorer` command that serves them."""

from collections.abc import Sequence

from explorer.server.launch import launch
from explorer.session.page import Page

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


def main(arguments: Sequence[str] | None = None) -> None:
    launch(PAGES, arguments)


if __name__ == "__main__":
    main()
