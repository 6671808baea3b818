"""A match: its score, when it is over, and who has won it."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple, Protocol

from rps.rules import Round
from rps.support.text import brief

DEFAULT_ROUNDS = 3
# Two bots might never finish a --best-of or --lead match, for example if they
# always draw, so the match stops after this many rounds. Ending.max_rounds()
# raises the limit for a match that needs very many wins.
STALEMATE_ROUNDS = 10_000


class Ending(NamedTuple):
    """How a match ends. If every field is None, the match is open-ended."""

    rounds: int | None = None
    best_of: int | None = None
    lead: int | None = None

    def is_set(self) -> bool:
        return any(self)

    def check(self) -> None:
        """Raise ValueError if this ending is invalid."""
        given = [number for number in self if number is not None]
        if len(given) > 1:
            raise ValueError("give only one of rounds, best_of and lead")
        for number in given:
            if not isinstance(number, int) or number < 1:
                raise ValueError("a match needs a whole number, 1 or more, "
                                 f"not {brief(number)}")
        if self.best_of and self.best_of % 2 == 0:
            raise ValueError(
                f"a best-of must be odd, and {self.best_of} is even")

    def wins_needed(self) -> int:
        """Return the fewest wins that can decide the match.

        This is 3 for best_of=5, 2 for lead=2, and 0 if neither field is set.
        """
        if self.best_of:
            return self.best_of // 2 + 1
        return self.lead or 0

    def max_rounds(self, has_a_person: bool) -> float:
        """Return the number of rounds after which the match must stop."""
        if self.rounds:
            return self.rounds
        if has_a_person:  # No limit is needed, because a person can quit.
            return inf
        if self.wins_needed():
            return max(STALEMATE_ROUNDS, 10 * self.wins_needed())
        return DEFAULT_ROUNDS


class ScoredGame(Protocol):
    """The parts of a Game that a Match uses."""

    rounds: list[Round]

    @property
    def score(self) -> tuple[int, int]: ...


class Match:
    """A series of rounds in `game`, lasting until `ending` is reached.

    The game may already have earlier rounds. The match's score starts at 0-0
    if `ending` sets a limit, or if `starts_at_zero` is true. Otherwise the
    score includes those earlier rounds.
    """

    def __init__(self, game: ScoredGame, ending: Ending, has_a_person: bool,
                 starts_at_zero: bool = False) -> None:
        ending.check()
        self.ending = ending
        self.has_a_person = has_a_person
        self._game = game
        self._wins_needed = ending.wins_needed()
        self._earlier_rounds = len(game.rounds)
        self._last_round = len(game.rounds) + ending.max_rounds(has_a_person)
        self._earlier_score = (0, 0)
        if ending.is_set() or starts_at_zero:
            self._earlier_score = game.score

    def rounds_played(self) -> int:
        return len(self._game.rounds) - self._earlier_rounds

    def score(self) -> tuple[int, int]:
        one, two = self._game.score
        earlier_one, earlier_two = self._earlier_score
        return one - earlier_one, two - earlier_two

    def is_over(self) -> bool:
        if len(self._game.rounds) >= self._last_round:
            return True
        return self._wins_needed > 0 and self._is_won()

    def winner(self) -> int | None:
        """Return the player who is ahead, 1 or 2, or None for a tie."""
        one, two = self.score()
        if one == two:
            return None
        return 1 if one > two else 2

    def is_a_stalemate(self) -> bool:
        """Return True if a --best-of or --lead match hit its round limit."""
        return self._wins_needed > 0 and self.is_over() and not self._is_won()

    def _is_won(self) -> bool:
        one, two = self.score()
        if self.ending.best_of:
            return max(one, two) >= self._wins_needed
        return abs(one - two) >= self._wins_needed


def streak(rounds: Sequence[Round]) -> int:
    """Return the length of player 1's current winning streak."""
    wins = 0
    while wins < len(rounds) and rounds[-1 - wins].winner == 1:
        wins += 1
    return wins
