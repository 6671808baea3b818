"""A Game that carries on from stored rounds, and stores each new round."""

from collections.abc import Callable

from rps.game import Game
from rps.rules import Round
from rps.summary import count_wins


class SavingGame(Game):
    """Until resume() is called, this is an ordinary Game."""

    _save: Callable[[], object] | None = None

    def resume(self, rounds: list[Round], save: Callable[[], object]) -> None:
        """Start from these `rounds`, and call `save` after each new round."""
        self.rounds.extend(rounds)
        self.wins = count_wins(self.rounds)
        self._save = save

    def show_round(self, round_: Round) -> None:
        # Saving comes first, so that a round that was shown cannot be lost.
        if self._save is not None:
            self._save()
        super().show_round(round_)
