"""Keeping a game's record in a CSV file, and resuming from it."""

import os
from pathlib import Path

from rps.console.text import brief, counted, one_line
from rps.errors import Refusal
from rps.game import Game
from rps.ledger import Ledger
from rps.rules import Round
from rps.savefile.table import BadLine, read_table
from rps.seats import seed_players

LARGEST_FILE = 64 * 2**20  # bytes: over three million rounds
ROUNDS_RELEARNED = 1_000  # the latest, which players hear again on resuming


class SaveFile:
    """Gives a new `game` the rounds in a file, and watches it for more."""

    def __init__(self, path: str, game: Game, seed: int | None) -> None:
        self._game, self._say = game, game.commentator.say
        self._ledger = Ledger(Path(os.path.expanduser(path)), "game")
        self._path = one_line(str(self._ledger.path))
        try:
            _resume(game, self._load(), seed)
        except BaseException:
            self._ledger.close()
            raise
        self._saved = len(game.rounds)  # how many of them the file has
        self._is_saving = True
        # First, so that no round that has been shown can be lost.
        game.watchers.insert(0, self._watch)
        self._say(f"Resuming {self._path} after "
                  f"{counted(self._saved, 'round')}." if self._saved
                  else f"Saving every round to {self._path}.")

    def close(self) -> None:
        """Try once more to save, and say what could not be."""
        if self._saved < len(self._game.rounds):
            self._save(reload=True)  # Ctrl-C may have come in mid-save
        self._ledger.close()
        if unsaved := len(self._game.rounds) - self._saved:
            self._say(f"Not saved: the last {counted(unsaved, 'round')}.")

    def _watch(self, game: Game, _: Round) -> None:
        if self._is_saving or game.prompts:  # programs would retry too often
            self._save(reload=not self._is_saving)

    def _load(self) -> list[Round]:
        """Read the file, and leave it ready for the next row."""
        self._check_size(self._ledger.size)
        try:
            table = read_table(self._ledger.read(), self._game.rulebook)
        except BadLine as bad:
            raise Refusal(f"{self._path}, {bad}") from None
        if table.size < self._ledger.size:
            self._ledger.cut(table.size)
            self._say(f"The last line of {self._path} was cut off, and is set "
                      f"aside: {brief(table.torn)}")
        self._layout = table.layout
        self._ledger.append(table.missing)
        return table.rounds

    def _save(self, reload: bool) -> None:
        rounds = self._game.rounds
        try:
            if reload or self._ledger.has_changed():
                self._reload()
            rows = "".join(map(self._layout.row, rounds[self._saved:]))
            data = rows.encode(self._layout.encoding)
            self._check_size(self._ledger.size + len(data))
            self._ledger.append(data)
        except Refusal as trouble:
            if self._is_saving:
                self._say(f"Cannot save: {one_line(str(trouble))}. The game "
                          "goes on, and the file will catch up if it can.")
            self._is_saving = False
            return
        if not self._is_saving:
            self._say(f"Saving works again: {self._path} has caught up.")
        self._saved, self._is_saving = len(rounds), True

    def _reload(self) -> None:
        """Take up a file that a spreadsheet may have saved over."""
        self._ledger.reopen()
        rounds = self._load()
        if rounds == self._game.rounds[:len(rounds)]:
            self._saved = len(rounds)  # an older copy lacks the latest rounds

    def _check_size(self, size: int) -> None:
        if size > LARGEST_FILE:
            raise Refusal(f"{self._path} does not fit the limit of a saved "
                          f"game, {LARGEST_FILE >> 20} MiB")


def _resume(game: Game, rounds: list[Round], seed: int | None) -> None:
    for round_ in rounds:
        game.record(round_)
    if rounds and seed is not None:  # or they would play the same again
        seed_players(game.p1, game.p2, f"{seed} after {len(rounds)}")
    for move1, move2, _ in rounds[-ROUNDS_RELEARNED:]:
        game.p1.learn(move1, move2)
        game.p2.learn(move2, move1)
