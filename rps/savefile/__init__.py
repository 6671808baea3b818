"""Keeping a game's record in a CSV file, and resuming from it."""

from rps.savefile.reading import read_saved_game
from rps.savefile.watcher import SaveFile

__all__ = ["SaveFile", "read_saved_game"]
