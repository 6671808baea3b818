"""Whom the person can play: the built-in players, a puzzle, or a guest."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import NamedTuple

from rps.arcade.history import History
from rps.catalogue import DEFAULT_GAME, GAMES, LEARNER, name_for_records
from rps.puzzle import Puzzle, PuzzlePlayer, todays_number
from rps.savefile.resume import ROUNDS_RELEARNED
from rps.seats import AnyPlayer
from rps.support.text import one_line

GAME = GAMES[DEFAULT_GAME]


class Opponent(NamedTuple):
    """`seated(seed, rounds)` gives its player, for the length of a match."""

    name: str
    description: str
    seated: Callable[[int, int], AbstractContextManager[AnyPlayer]]
    puzzle: Puzzle | None = None
    is_a_person: bool = False


def built_in(name: str, history: History) -> Opponent:
    player = GAME.players[name]
    return Opponent(name, player.description,
                    Learner(history).seated if name == LEARNER
                    else lambda seed, rounds: nullcontext(player()))


def todays_puzzle() -> Opponent:
    puzzle = Puzzle(todays_number())
    return Opponent(f"puzzle {puzzle.number}", "has new tells every day",
                    lambda seed, rounds: nullcontext(PuzzlePlayer(puzzle)),
                    puzzle)


def guest(who: str, seconds: float | None = None,
          sandbox: bool | None = None) -> Opponent:
    """Find someone else's bot, or refuse with the cause."""
    # These take as long to load as the rest of rps.
    from rps.classroom.bots.options import RunOptions
    from rps.classroom.bots.process import Seat
    from rps.classroom.submissions.who import find_one, use_sandbox

    options = RunOptions(GAME.name, seconds,
                         sandbox=use_sandbox([who], GAME.name, sandbox))
    bot = find_one(who, options)

    @contextmanager
    def seated(seed: int, rounds: int) -> Iterator[AnyPlayer]:
        with (Seat(options._replace(rounds=rounds)) as seat,
              bot.running(seat) as new_player):
            yield new_player(seed)

    return Opponent(one_line(name_for_records(bot.name)),
                    one_line(f"is your guest ({bot.format or 'broken'})"),
                    seated)


class Learner:
    """One player for every match, who first hears the rounds it missed."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._player: AnyPlayer | None = None
        self._heard = 0

    @contextmanager
    def seated(self, seed: int, rounds: int) -> Iterator[AnyPlayer]:
        self._player = player = self._player or GAME.players[LEARNER]()
        missed = self._history.rounds[self._heard:]
        for yours, its, _ in missed[-ROUNDS_RELEARNED:]:
            player.learn(its, yours)
        yield player
        self._heard = len(self._history.rounds)
