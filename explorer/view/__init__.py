"""Everything that a scene shows, as plain data for the player."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from numpy.typing import ArrayLike

from explorer.view.controls import Control
from explorer.view.equations import Equation
from explorer.view.panels import Arrangement, Text

if TYPE_CHECKING:
    import pandas as pd

Tone = Literal["plain", "good", "bad"]


@dataclass
class Timeline:
    """`seconds` is the time taken to reach each frame: one number, or one a frame.

    The playhead stays where it is when settings change, or at the end if it was there. When `key` changes,
    it returns to frame `start` (-1 is the last) and plays if `autoplay` is set. Choosing again the value
    that the setting named `replayed_by` already has plays the timeline once more.
    """

    frames: int
    seconds: ArrayLike = 0.8
    labels: Text = ""
    key: Hashable = None
    start: int = 0
    autoplay: bool = True
    loop: bool = False
    replayed_by: str | None = None


@dataclass
class Readout:
    label: str
    value: Text
    tone: Tone | Sequence[Tone] = "plain"


@dataclass
class Question:
    """The student picks an option and then sees `why`. `answer` is the index of the right one.

    `show` is the link that "Show me" opens, from `link_to`. Nothing of the page's state carries over.
    """

    prompt: str
    options: Sequence[str]
    answer: int
    why: str
    show: str | None = None


@dataclass
class View:
    """`idea` is one line under the title, `about` is a little prose above the controls (a paragraph to a
    line), and `caption` says what is happening in this frame.

    `tabs` names a `Choice` to show above the panels. `results` makes the table for the CSV export, and
    `script` makes a program that uses only the library and leaves that same table in `results`.
    `html` makes the file for the HTML export, in place of a copy of this view.
    `private` marks a view of uploaded data, which a link cannot restore.
    """

    idea: str
    panels: Arrangement
    about: str = ""
    controls: Sequence[Control] = ()
    timeline: Timeline | None = None
    caption: Text = ""
    equation: Equation | None = None
    readouts: Sequence[Readout] = ()
    question: Question | None = None
    tabs: str | None = None
    notice: str = ""
    private: bool = False
    results: "Callable[[], pd.DataFrame] | None" = None
    script: Callable[[], str] | None = None
    html: Callable[[], str] | None = None
