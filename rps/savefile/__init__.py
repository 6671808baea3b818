"""Keeping a game's record in a CSV file, and resuming from it."""

from rps.savefile.keeper import SaveFile
from rps.savefile.reading import read_saved_game

__all__ = ["SaveFile", "read_saved_game"]
