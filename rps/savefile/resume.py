"""Resuming a Game from a saved game, and saving each round that follows."""

import os

from rps.game import Game
from rps.rules import Round
from rps.savefile.saved_game import SavedGame
from rps.savefile.table import OPPONENT
from rps.seats import seed_players
from rps.support.errors import UserError, unwritable
from rps.support.text import counted, one_line

ROUNDS_RELEARNED = 1_000  # the latest, which players hear again on resuming


def refuse_if_unwritable(name: str) -> None:
    """Refuse a saved game that could take no rounds. Nothing is written."""
    name = os.path.expanduser(name)
    folder = os.path.dirname(os.path.realpath(name))
    if not os.path.isdir(folder):
        raise unwritable(name, FileNotFoundError())
    for path, what in ((name, "it"), (folder, "its folder")):
        if os.path.exists(path) and not os.access(path, os.W_OK):
            raise UserError(f"cannot write {name}: {what} is read-only")


class Saver:
    """Gives a new `game` the rounds in a file, and watches it for more.

    Those are saved as played against `opponent`.
    """

    def __init__(self, path: str, game: Game, opponent: str,
                 seed: int | None, carries_the_score: bool = True) -> None:
        self._game, self._opponent = game, opponent
        self._carries_the_score = carries_the_score
        self._file = file = SavedGame(path, game.rulebook)
        self._before = before = file.read()
        refuse_if_unwritable(path)
        self._resume(before.rounds, seed)
        file.open(game.console.say)
        # So that no round that has been shown can be lost.
        game.console.before_showing.append(self._save)
        game.watchers.append(lambda *_: self._save())
        game.console.say(one_line(
            f"Resuming {file.name} after {counted(len(game.rounds), 'round')}."
            if game.rounds else f"Saving every round to {file.name}."))

    @property
    def opponents(self) -> list[str]:
        """Who played each of the game's rounds, if the file has a column."""
        if OPPONENT not in self._before.layout.columns:
            return []
        new = len(self._game.rounds) - len(self._before.rounds)
        return self._before.opponents + [self._opponent] * new

    def close(self) -> None:
        self._save()  # Ctrl-C may have come between a round and its saving
        self._file.close()

    def _save(self) -> None:
        heard = len(self._before.rounds) + self._file.added
        for round_ in self._game.rounds[heard:]:
            self._file.add(round_, self._opponent)

    def _resume(self, rounds: list[Round], seed: int | None) -> None:
        if not rounds:
            return
        game = self._game
        game.rounds.extend(rounds)
        game.console.resume(not self._carries_the_score
                            or set(self.opponents) != {self._opponent})
        if seed is not None:  # or they would play the same again
            seed_players(game.p1, game.p2, f"{seed} after {len(rounds)}")
        for move1, move2, _ in rounds[-ROUNDS_RELEARNED:]:
            game.p1.learn(move1, move2)
            game.p2.learn(move2, move1)
