"""The user's own folder for rps, which stays on this computer."""

import os
import sys
from pathlib import Path

ARCADE_FILE = "arcade.csv"


def data_folder() -> Path:
    """Return the folder. It need not exist yet."""
    if sys.platform == "win32":  # APPDATA would roam between computers
        variable, usual = "LOCALAPPDATA", "~/AppData/Local"
    elif sys.platform == "darwin":
        variable, usual = "", "~/Library/Application Support"
    else:
        variable, usual = "XDG_DATA_HOME", "~/.local/share"
    chosen = _path_in(variable)
    if not os.path.isabs(chosen):
        chosen = os.path.expanduser(usual)
    return Path(chosen, "rps")


def default_file() -> Path:
    """Return where the arcade keeps its rounds. It need not exist yet."""
    # Earlier releases obeyed this variable on a Mac, and when it was relative.
    if sys.platform != "win32" and (chosen := _path_in("XDG_DATA_HOME")):
        earlier = Path(chosen, "rps", ARCADE_FILE)
        if os.path.exists(earlier) or os.path.exists(f"{earlier}.progress"):
            return earlier
    return data_folder() / ARCADE_FILE


def _path_in(variable: str) -> str:
    return os.path.expanduser(os.getenv(variable, "").strip())
