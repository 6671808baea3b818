"""History: every round that the person has played, and the file of them."""

import os
import re
from contextlib import suppress

from rps.rules import CLASSIC, Round
from rps.savefile import read_saved_game
from rps.savefile.keeper import Keeper
from rps.savefile.layout import DATE, OPPONENT
from rps.support.errors import UserError
from rps.support.text import one_line


class History:
    """Keeps rounds in the file at `path`; with None, only until the end.

    Trouble with the file never stops play. It shows in `status`.
    """

    def __init__(self, path: str | None, make_folder: bool = False) -> None:
        self._path = path
        self._news: list[str] = []
        self._keeper: Keeper | None = None
        self._rounds: list[Round] = []  # these two serve if there is no keeper
        self._opponents: list[str] = []
        if path is None:
            self._news.append("Not saving: you chose --no-save.")
        else:
            self._open(path, make_folder)

    @property
    def rounds(self) -> list[Round]:
        return self._keeper.rounds if self._keeper else self._rounds

    @property
    def opponents(self) -> list[str]:
        """Who played each of `rounds`."""
        return self._keeper.opponents if self._keeper else self._opponents

    @property
    def status(self) -> str:
        """Where the rounds are going, or the latest news of the file."""
        return _shown(self._news[-1] if self._news
                      else f"Saving to {self._path}")

    @property
    def is_in_trouble(self) -> bool:
        """Whether rounds should be reaching a file, and are not."""
        if self._keeper:
            return not self._keeper.is_saving
        return self._path is not None

    def add(self, round_: Round, opponent: str) -> None:
        if self._keeper:
            self._keeper.add([round_], opponent)
        else:
            self._opponents.append(opponent)
            self._rounds.append(round_)

    def close(self) -> str:
        """Let go of the file, and return all the news of it."""
        if self._keeper:
            self._keeper.close()
            if self._keeper.is_saving:
                self._news.append(f"Saved in {self._path}")
        return "\n".join(map(_shown, self._news))

    def _open(self, path: str, make_folder: bool) -> None:
        say = self._news.append
        try:
            if make_folder:
                os.makedirs(os.path.dirname(path), exist_ok=True)
            self._keeper = Keeper(path, CLASSIC, say, (OPPONENT, DATE))
        except OSError as error:
            say(f"Not saving: cannot write {path}: {error.strerror}.")
        except UserError as trouble:
            say(f"Not saving: {trouble}.")
            with suppress(UserError):  # it may be only in use, or read-only
                table = read_saved_game(path, CLASSIC)
                self._rounds, self._opponents = table.rounds, table.opponents
        else:
            if not self._keeper.names_opponents:
                say(f"Saving to {path}, which has no {OPPONENT} column to "
                    "keep your records by.")


def _shown(news: str) -> str:
    """Write ~ for the home folder, so that most news fits on one line."""
    home = re.escape(os.path.expanduser("~") + os.sep)
    return one_line(re.sub(f"(?<= ){home}", lambda _: f"~{os.sep}", news))
