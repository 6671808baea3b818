"""Finding the folder in which rps keeps a user's data on this computer."""

import os
import sys
from pathlib import Path

ARCADE_FILE = "arcade.csv"


def data_folder() -> Path:
    """Return the path of the data folder, which may not exist yet."""
    # On Windows, use LOCALAPPDATA rather than APPDATA, whose folder may be
    # synced between computers.
    if sys.platform == "win32":
        variable, default = "LOCALAPPDATA", "~/AppData/Local"
    elif sys.platform == "darwin":
        variable, default = "", "~/Library/Application Support"
    else:
        variable, default = "XDG_DATA_HOME", "~/.local/share"
    chosen = _path_in(variable)
    if not os.path.isabs(chosen):
        chosen = os.path.expanduser(default)
    return Path(chosen, "rps")


def default_file() -> Path:
    """Return the path of the default saved game, which may not exist yet."""
    # If an earlier release saved a game under XDG_DATA_HOME, keep using that
    # file. Look for it here, because data_folder() ignores XDG_DATA_HOME on
    # macOS, and ignores a relative XDG_DATA_HOME everywhere.
    if sys.platform != "win32" and (chosen := _path_in("XDG_DATA_HOME")):
        earlier = Path(chosen, "rps", ARCADE_FILE)
        if os.path.exists(earlier) or os.path.exists(f"{earlier}.progress"):
            return earlier
    return data_folder() / ARCADE_FILE


def _path_in(variable: str) -> str:
    return os.path.expanduser(os.getenv(variable, "").strip())
