"""What the campaign keeps: every round played, and what has been earned."""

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
    """Keeps rounds in the file at `path`; with None, only until the end.

    Trouble with the file never stops play. It shows in `status`.
    """

    def __init__(self, path: str | None, make_folder: bool = False) -> None:
        self.rounds: list[Round] = []
        self.opponents: list[str] = []  # who played each
        self._path = path
        self._news: list[str] = []
        self._file: SavedGame | None = None
        self._is_spoilt = False
        self.progress = Progress(path)
        if path is None:
            self._news.append("Not saving these rounds.")
            return
        if make_folder:
            with suppress(OSError):  # opening the file will say so
                os.makedirs(os.path.dirname(path), exist_ok=True)
        self._open(SavedGame(path, CLASSIC, (*COLUMNS, OPPONENT, DATE)))

    @property
    def status(self) -> str:
        """Where the rounds are going, or the latest news of the file."""
        return _shown(self.progress.trouble or (
            self._news[-1] if self._news else f"Saving to {self._path}"))

    @property
    def is_in_trouble(self) -> bool:
        """Whether rounds should be reaching a file, and are not."""
        if self._is_spoilt or self.progress.trouble:
            return True
        return not self._file.is_saving if self._file else bool(self._path)

    def add(self, round_: Round, opponent: str) -> None:
        if self._file:
            self._file.add(round_, opponent)
        self.opponents.append(opponent)
        self.rounds.append(round_)

    def close(self) -> str:
        """Add this visit's rounds to the file, and return all the news."""
        if self._file and self._file.close():
            self._news.append(f"Saved in {self._path}")
        news = filter(None, [*self._news, self.progress.trouble])
        return "\n".join(map(_shown, news))

    def _open(self, file: SavedGame) -> None:
        say = self._news.append
        try:
            table = file.read()
        except UserError as trouble:
            self._is_spoilt = True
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


def _shown(news: str) -> str:
    """Write ~ for the home folder, so that most news fits on one line."""
    home = re.escape(os.path.expanduser("~") + os.sep)
    return one_line(re.sub(f"(?<= ){home}", lambda _: f"~{os.sep}", news))
