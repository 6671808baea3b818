"""Whom the person can play: the ladder, and any bot that they brought."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import NamedTuple

from rps.arcade.memory import Memory
from rps.console.text import one_line
from rps.games import DEFAULT_GAME, LEARNER, kind_named
from rps.savefile.watcher import ROUNDS_RELEARNED
from rps.seats import AnyPlayer
from rps.stats import records

KIND = kind_named(DEFAULT_GAME)


class Opponent(NamedTuple):
    """`seated(seed, rounds)` gives its player, for the length of a match."""

    name: str
    description: str
    seated: Callable[[int, int], AbstractContextManager[AnyPlayer]]


def ladder(memory: Memory) -> list[Opponent]:
    """Return the built-in opponents, from easy to hard."""
    return [Opponent(name, KIND.players[name].description,
                     Learner(memory).seated if name == LEARNER
                     else partial(_newcomer, name))
            for name in KIND.computer_players]


def rung_reached(memory: Memory) -> int:
    """Return the rung last played, or the next if the person leads there."""
    names = KIND.computer_players
    last = next((name for name in reversed(memory.opponents)
                 if name in names), None)
    if last is None:
        return 0
    record = records(memory.rounds, memory.opponents)[last]
    return min(names.index(last) + (record.wins > record.losses),
               len(names) - 1)


def guest(who: str, seconds: float | None = None) -> Opponent:
    """Find someone else's bot, or refuse with the cause."""
    # These take as long to load as the rest of rps.
    from rps.handins.who import find_one
    from rps.runner.terms import Seen, Terms

    terms = Terms(KIND.name, seconds)
    bot = find_one(who, terms)

    @contextmanager
    def seated(seed: int, rounds: int) -> Iterator[AnyPlayer]:
        with bot.running(terms._replace(rounds=rounds), Seen()) as new:
            yield new(seed)

    # Records go by name, so rock.py must not pass for rock.
    name = f"{bot.name} (guest)" if bot.name in KIND.players else bot.name
    return Opponent(one_line(name),
                    one_line(f"is your guest ({bot.format or 'broken'})"),
                    seated)


class Learner:
    """One player for every match, who first hears the rounds it missed."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._player: AnyPlayer | None = None
        self._heard = 0

    @contextmanager
    def seated(self, seed: int, rounds: int) -> Iterator[AnyPlayer]:
        self._player = player = self._player or KIND.players[LEARNER]()
        missed = self._memory.rounds[self._heard:]
        for yours, its, _ in missed[-ROUNDS_RELEARNED:]:
            player.learn(its, yours)
        yield player
        self._heard = len(self._memory.rounds)


@contextmanager
def _newcomer(name: str, seed: int, rounds: int) -> Iterator[AnyPlayer]:
    yield KIND.players[name]()
