"""The state of one campaign match, and the kinds of opponent."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import NamedTuple

from rps.campaign.saved_rounds import SavedRounds
from rps.catalogue import ADAPTIVE, DEFAULT_GAME, GAMES
from rps.match import streak
from rps.puzzle import daily
from rps.puzzle.daily import Puzzle, PuzzlePlayer, is_settled
from rps.puzzle.record import Try
from rps.rules import Round
from rps.savefile.resume import ROUNDS_RELEARNED
from rps.seats import AnyPlayer
from rps.summary import Summary, summarize

GAME = GAMES[DEFAULT_GAME]

# This many rounds take only a minute, but are enough to reveal a pattern in a
# player's moves.
ROUNDS = 15
STREAK = 5  # the wins in a row needed to beat an opponent with a secret rule


class Opponent(NamedTuple):
    """An opponent that can be chosen in the campaign or the arcade.

    To get a player for one match, use `with seated(seed, rounds) as player`.
    """

    name: str
    description: str
    seated: Callable[[int, int], AbstractContextManager[AnyPlayer]]
    puzzle: Puzzle | None = None
    is_a_person: bool = False

    @property
    def needs_other_hands(self) -> bool:
        return bool(self.puzzle and self.puzzle.rulebook.moves != GAME.moves)

    @property
    def is_the_last_step(self) -> bool:
        return self.name == ADAPTIVE and not self.is_a_person


class Reveal(NamedTuple):
    """A finished round, and what the opponent was thinking before it."""

    round_: Round
    forecast: dict[str, float] | None
    reason: str
    slip: str = ""  # the move that the final opponent said it expected


class MatchState(NamedTuple):
    """A snapshot of a match. It is immutable, so any thread can read it."""

    opponent: Opponent
    names: tuple[str, str]  # the two players' names, as displayed
    is_secret: bool  # True if the player must work out the opponent's rule
    reveals: tuple[Reveal, ...] = ()
    is_ready: bool = False  # True once the opponent has started
    failure: tuple[str, ...] = ()  # the error message, if the opponent failed
    attempt: Try | None = None  # the player's attempt, if this is a puzzle
    is_given_up: bool = False
    slip: str = ""  # the move that the final opponent says it expects next

    @property
    def rounds(self) -> list[Round]:
        return [reveal.round_ for reveal in self.reveals]

    @property
    def summary(self) -> Summary:
        return summarize(self.rounds, seat=1)

    @property
    def length(self) -> int:
        is_long = self.opponent.is_the_last_step or self.opponent.puzzle
        return daily.ROUNDS if self.is_secret and is_long else ROUNDS

    @property
    def streak_needed(self) -> int:
        puzzle = self.opponent.puzzle
        return puzzle.twist.streak if puzzle else STREAK

    @property
    def is_the_finale(self) -> bool:
        return self.opponent.is_the_last_step and self.is_cracked

    @property
    def is_cracked(self) -> bool:
        return self.is_secret and streak(self.rounds) >= self.streak_needed

    @property
    def is_over(self) -> bool:
        if self.failure or self.is_given_up:
            return True
        if self.is_secret:
            return is_settled(self.rounds, self.streak_needed, self.length)
        return len(self.reveals) == self.length

    @property
    def is_won(self) -> bool:
        if self.is_secret:
            return self.is_cracked
        return (self.is_over and not self.failure
                and self.summary.wins > self.summary.losses)


def built_in(name: str, history: SavedRounds) -> Opponent:
    player = GAME.players[name]
    return Opponent(name, player.description,
                    SharedAdaptive(history).seated if name == ADAPTIVE
                    else lambda seed, rounds: nullcontext(player()))


def puzzle_of_the_day(number: int, is_hard: bool) -> Opponent:
    puzzle = Puzzle(number, is_hard)
    description = (f"has a twist: {puzzle.twist.title.lower()}" if is_hard
                   else "has new tells every day")
    return Opponent(puzzle.name, description,
                    lambda seed, rounds: nullcontext(PuzzlePlayer(puzzle)),
                    puzzle)


class SharedAdaptive:
    """Keeps one adaptive player for all the matches of a session.

    Before each match, that player learns from any saved rounds that it missed.
    """

    def __init__(self, history: SavedRounds) -> None:
        self._history = history
        self._player: AnyPlayer | None = None
        self._rounds_learned = 0

    @contextmanager
    def seated(self, seed: int, rounds: int) -> Iterator[AnyPlayer]:
        self._player = player = self._player or GAME.players[ADAPTIVE]()
        missed = self._history.rounds[self._rounds_learned:]
        for yours, its, _ in missed[-ROUNDS_RELEARNED:]:
            player.learn(its, yours)
        yield player
        self._rounds_learned = len(self._history.rounds)
