"""Keeping a game in a CSV file, and resuming. Read watcher.py first."""

from rps.savefile.reading import read_saved_game
from rps.savefile.watcher import SaveFile

__all__ = ["SaveFile", "read_saved_game"]
