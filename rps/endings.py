"""When a match is over: after some rounds, a best-of, or a lead."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import TYPE_CHECKING

from rps.support.text import brief

if TYPE_CHECKING:
    from rps.game import Game

DEFAULT_ROUNDS = 3
# Two programs may never settle a best-of or a lead. They stop after this many
# rounds, or after ten times their goal if that is more.
STALEMATE_ROUNDS = 10_000


class Ending:
    """The end of a match that begins now. See Game.play_game()."""

    def __init__(self, game: "Game", rounds: int | None, best_of: int | None,
                 lead: int | None) -> None:
        check_ending(rounds, best_of, lead)
        self._game = game
        self._rounds, self._best_of, self._lead = rounds, best_of, lead
        self.is_set = bool(rounds or best_of or lead)
        # A match with no set end carries on the game's own score.
        self.start = game.score if self.is_set else game.inherited
        self.stalemate = 0  # the rounds after which it was given up

    @property
    def score(self) -> tuple[int, int]:
        """The rounds that each player has won in this match."""
        one, two = self._game.score
        return one - self.start[0], two - self.start[1]

    def rounds_to_play(self) -> Iterable[int]:
        """Count off rounds, for as long as the match needs another."""
        if self._best_of:
            return self._until_settled(goal=self._best_of // 2 + 1)
        if self._lead:
            return self._until_settled(goal=self._lead)
        if self._game.prompts and not self._rounds:
            return count()
        return range(self._rounds or DEFAULT_ROUNDS)

    def _until_settled(self, goal: int) -> Iterator[int]:
        limit = max(STALEMATE_ROUNDS, 10 * goal)
        for played in count(1):
            yield played
            one, two = self.score
            if (max(one, two) if self._best_of else abs(one - two)) >= goal:
                return
            if played == limit and not self._game.prompts:
                self.stalemate = limit
                return


def check_ending(rounds: int | None, best_of: int | None,
                 lead: int | None) -> None:
    """Refuse a match whose end makes no sense."""
    given = [number for number in (rounds, best_of, lead)
             if number is not None]
    if len(given) > 1:
        raise ValueError("give only one of rounds, best_of and lead")
    for number in given:
        if not isinstance(number, int) or number < 1:
            raise ValueError("a match needs a whole number, 1 or more, "
                             f"not {brief(number)}")
    if best_of and best_of % 2 == 0:
        raise ValueError(f"a best-of must be odd, and {best_of} is even")
