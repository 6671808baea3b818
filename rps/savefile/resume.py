"""Resuming a Game from a saved game, and saving its new rounds."""

import os

from rps.console.screen import show
from rps.savefile.saved_game import SavedGame, check_side_folder
from rps.savefile.saving_game import SavingGame
from rps.savefile.table import OPPONENT
from rps.seats import seed_players
from rps.support.errors import UserError, unwritable
from rps.support.text import counted, one_line

# When a game is resumed, the players learn from this many of its last rounds.
ROUNDS_RELEARNED = 1_000


def refuse_if_unwritable(name: str) -> None:
    """Raise UserError if rounds could not be saved to the file `name`."""
    name = os.path.expanduser(name)
    folder = os.path.dirname(os.path.realpath(name))
    if not os.path.isdir(folder):
        raise unwritable(name, FileNotFoundError())
    for path, what in ((name, "it"), (folder, "its folder")):
        if os.path.exists(path) and not os.access(path, os.W_OK):
            raise UserError(f"cannot write {name}: {what} is read-only")
    check_side_folder()


class Saver:
    """Connects a new `game` to the saved game at `path`.

    The saved rounds are loaded into `game`, and each new round is saved.
    `opponent` is the name to save with each new round.
    """

    def __init__(self, path: str, game: SavingGame, opponent: str,
                 seed: int | None) -> None:
        self._game, self._opponent = game, opponent
        self.file = file = SavedGame(path, game.rulebook)
        self._before = file.read()
        refuse_if_unwritable(path)
        game.resume(self._before.rounds, self._save)
        if game.rounds:
            self._remind_players(seed)
        file.open(show)
        show(one_line(
            f"Resuming {file.name} after {counted(len(game.rounds), 'round')}."
            if game.rounds else f"Saving every round to {file.name}."))

    @property
    def has_other_opponents(self) -> bool:
        """True if a saved round has a different or unknown opponent."""
        return bool(self._before.rounds) and (
            set(self.opponents) != {self._opponent})

    @property
    def opponents(self) -> list[str]:
        """The opponent's name in each round, or [] if names are not saved."""
        if OPPONENT not in self._before.layout.columns:
            return []
        new = len(self._game.rounds) - len(self._before.rounds)
        return self._before.opponents + [self._opponent] * new

    def close(self) -> None:
        # Ctrl-C may have interrupted the game before its last round was saved.
        self._save()
        self.file.close()

    def _save(self) -> None:
        saved = len(self._before.rounds) + self.file.added
        for round_ in self._game.rounds[saved:]:
            self.file.add(round_, self._opponent)

    def _remind_players(self, seed: int | None) -> None:
        game = self._game
        # Add the number of saved rounds to the seed. Otherwise, the players
        # would repeat the same random moves each time the game was resumed.
        if seed is not None:
            seed_players(game.p1, game.p2, f"{seed} after {len(game.rounds)}")
        for move1, move2, _ in game.rounds[-ROUNDS_RELEARNED:]:
            game.p1.learn(move1, move2)
            game.p2.learn(move2, move1)
