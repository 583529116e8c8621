"""The files that the browser needs: the player's modules and styles, and Plotly's own bundle."""

from importlib.resources import files
from pathlib import Path

PLAYER = Path(__file__).parents[1] / "player"
PLOTLY = Path(str(files("plotly") / "package_data" / "plotly.min.js"))


def player_files(suffix: str) -> dict[str, Path]:
    """By their paths inside the player's folder."""
    return {path.relative_to(PLAYER).as_posix(): path for path in sorted(PLAYER.rglob(f"*{suffix}"))}
