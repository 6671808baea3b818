"""A Game that continues from saved rounds, and saves each new round."""

from collections.abc import Callable

from rps.game import Game
from rps.rules import Round
from rps.summary import count_wins


class SavingGame(Game):
    """A Game that starts to save its rounds once resume() has been called."""

    _save: Callable[[], object] | None = None

    def resume(self, rounds: list[Round], save: Callable[[], object]) -> None:
        """Start from these `rounds`, and call `save` after each new round."""
        self.rounds.extend(rounds)
        self.wins = count_wins(self.rounds)
        self._save = save

    def show_round(self, round_: Round) -> None:
        # Save first, so that a crash cannot lose a round that the user has
        # seen.
        if self._save is not None:
            self._save()
        super().show_round(round_)
