"""Whom the person can play: the ladder, and any bot that they brought."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import NamedTuple

from rps.arcade.history import History
from rps.catalogue import DEFAULT_GAME, GAMES, LEARNER, name_for_records
from rps.savefile.resume import ROUNDS_RELEARNED
from rps.seats import AnyPlayer
from rps.stats.overview import records
from rps.support.text import one_line

GAME = GAMES[DEFAULT_GAME]


class Opponent(NamedTuple):
    """`seated(seed, rounds)` gives its player, for the length of a match."""

    name: str
    description: str
    seated: Callable[[int, int], AbstractContextManager[AnyPlayer]]


def ladder(history: History) -> list[Opponent]:
    """Return the built-in opponents, from easy to hard."""
    return [Opponent(name, GAME.players[name].description,
                     Learner(history).seated if name == LEARNER
                     else partial(_newcomer, name))
            for name in GAME.computer_players]


def step_reached(history: History) -> int:
    """Return the step last played, or the next if the person leads there."""
    names = GAME.computer_players
    last = next((name for name in reversed(history.opponents)
                 if name in names), None)
    if last is None:
        return 0
    record = records(history.rounds, history.opponents)[last]
    return min(names.index(last) + (record.wins > record.losses),
               len(names) - 1)


def guest(who: str, seconds: float | None = None,
          sandbox: bool | None = None) -> Opponent:
    """Find someone else's bot, or refuse with the cause."""
    # These take as long to load as the rest of rps.
    from rps.classroom.bots.options import Observed, RunOptions
    from rps.classroom.submissions.who import find_one, use_sandbox

    options = RunOptions(GAME.name, seconds,
                         sandbox=use_sandbox([who], GAME.name, sandbox))
    bot = find_one(who, options)

    @contextmanager
    def seated(seed: int, rounds: int) -> Iterator[AnyPlayer]:
        with bot.running(options._replace(rounds=rounds), Observed()) as new:
            yield new(seed)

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


@contextmanager
def _newcomer(name: str, seed: int, rounds: int) -> Iterator[AnyPlayer]:
    yield GAME.players[name]()
