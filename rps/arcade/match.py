"""One match in the arcade, and when it is over."""

from typing import NamedTuple

from rps import puzzle
from rps.arcade.opponents import Opponent
from rps.catalogue import LEARNER
from rps.rules import Round
from rps.summary import Summary, summarize

ROUNDS = 15  # over in a minute, yet enough for a plain habit to show


class Reveal(NamedTuple):
    """A round that is over, and what the opponent had thought before it."""

    round_: Round
    forecast: dict[str, float] | None
    reason: str


class Match(NamedTuple):
    """A match at one moment. It never changes, so any thread can read it."""

    opponent: Opponent
    names: tuple[str, str]  # as they are shown
    is_secret: bool  # whether the opponent's rule is still to be cracked
    reveals: tuple[Reveal, ...] = ()
    is_ready: bool = False  # whether the opponent has taken its seat
    failure: tuple[str, ...] = ()  # why it could not go on

    @property
    def rounds(self) -> list[Round]:
        return [reveal.round_ for reveal in self.reveals]

    @property
    def summary(self) -> Summary:
        return summarize(self.rounds, seat=1)

    @property
    def length(self) -> int:
        return puzzle.ROUNDS if self.opponent.puzzle else ROUNDS

    @property
    def is_the_last_step(self) -> bool:
        return self.opponent.name == LEARNER and not self.opponent.is_a_person

    @property
    def is_cracked(self) -> bool:
        return self.is_secret and puzzle.is_solved(self.rounds)

    @property
    def is_over(self) -> bool:
        left = self.length - len(self.reveals)
        if self.is_the_last_step and (
                abs(self.summary.wins - self.summary.losses) > left):
            return True  # as the lead cannot be caught
        return not left or self.is_cracked or bool(self.failure)

    @property
    def is_won(self) -> bool:
        if self.is_secret:
            return self.is_cracked
        return (self.is_over and not self.failure
                and self.summary.wins > self.summary.losses)
