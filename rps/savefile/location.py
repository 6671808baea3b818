"""Where the arcade keeps its rounds, unless it is told otherwise."""

from pathlib import Path

from rps.support.errors import require


def default_file() -> Path:
    """Return a path in the user's data folder. Neither need exist yet."""
    require("the arcade's file", "platformdirs")
    from platformdirs import user_data_path  # absent from a bare clone

    return user_data_path("rps", appauthor=False) / "arcade.csv"
