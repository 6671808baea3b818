"""The campaign's saved rounds and progress."""

import os
import re
from contextlib import suppress

from rps.rules import CLASSIC, Round
from rps.savefile.progress import Progress
from rps.savefile.saved_game import SavedGame
from rps.savefile.table import COLUMNS, DATE, OPPONENT
from rps.support.errors import UserError
from rps.support.text import one_line


class SavedRounds:
    """Loads and saves rounds in the file at `path`.

    If `path` is None, the rounds are kept only in memory. A problem with the
    file never stops the game. The problem is described in `status` instead.
    """

    def __init__(self, path: str | None, make_folder: bool = False) -> None:
        self.rounds: list[Round] = []
        self.opponents: list[str] = []  # the opponent's name in each round
        self._path = path
        self._messages: list[str] = []
        self._file: SavedGame | None = None
        self._is_unreadable = False
        self.progress = Progress(path)
        if path is None:
            self._messages.append("Not saving these rounds.")
            return
        if make_folder:
            # Any error here is reported later, when the file is opened.
            with suppress(OSError):
                os.makedirs(os.path.dirname(path), exist_ok=True)
        self._open(SavedGame(path, CLASSIC, (*COLUMNS, OPPONENT, DATE)))

    @property
    def status(self) -> str:
        """A line that says where rounds are saved, or what has gone wrong."""
        return _shown(self.progress.trouble or (
            self._messages[-1] if self._messages
            else f"Saving to {self._path}"))

    @property
    def is_in_trouble(self) -> bool:
        """True if saving was requested, but there is a problem with it."""
        if self._is_unreadable or self.progress.trouble:
            return True
        return not self._file.is_saving if self._file else bool(self._path)

    def add(self, round_: Round, opponent: str) -> None:
        if self._file:
            self._file.add(round_, opponent)
        self.opponents.append(opponent)
        self.rounds.append(round_)

    def close(self) -> str:
        """Add this session's rounds to the file, and return any messages."""
        if self._file and self._file.close():
            self._messages.append(f"Saved in {self._path}")
        messages = filter(None, [*self._messages, self.progress.trouble])
        return "\n".join(map(_shown, messages))

    def _open(self, file: SavedGame) -> None:
        say = self._messages.append
        try:
            table = file.read()
        except UserError as trouble:
            self._is_unreadable = True
            say(f"Your records cannot be read: {trouble}. New rounds will "
                "wait until it is mended.")
        else:
            self.rounds, self.opponents = table.rounds, table.opponents
            if OPPONENT not in table.layout.columns:
                say(f"Saving to {self._path}, which has no {OPPONENT} column "
                    "to keep your records by.")
        try:
            file.open(say)
            self._file = file
        except UserError as trouble:
            say(f"Not saving: {trouble}.")


def _shown(message: str) -> str:
    """Shorten the home folder to ~, so that most messages fit on a line."""
    home = re.escape(os.path.expanduser("~") + os.sep)
    return one_line(re.sub(f"(?<= ){home}", lambda _: f"~{os.sep}", message))
