"""One match, from fresh bots to wins, losses and draws."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

from rps import nim
from rps.bots.entrant import Entrant
from rps.bots.faults import BotFailed, Fault
from rps.bots.seating import derive_seed, seated
from rps.errors import Refusal
from rps.game import Game
from rps.tournament.settings import Settings

Fresh = Callable[[int], Any]


class Match(NamedTuple):
    """The `number`th meeting of two entrants."""

    one: Entrant
    two: Entrant
    number: int

    @property
    def key(self) -> "Key":
        """What a result is filed under. A changed bot has another."""
        one, two, number = self
        return one.name, one.version, two.name, two.version, number


Key = tuple[str, str, str, str, int]


class Result(NamedTuple):
    """The first entrant's totals, or else whose fault ended the match."""

    wins: int = 0
    losses: int = 0
    draws: int = 0
    culprit: str = ""
    fault: Fault | None = None


def play_match(match: Match, settings: Settings) -> Result:
    """Play a match. Its seeds depend on nothing outside it."""
    one, two, number = match
    for entrant in (one, two):
        if entrant.path and not os.path.exists(entrant.path):
            raise Refusal(f"{entrant.path} has gone, or this machine cannot "
                          "see it")
    # Hashed in full for each bot: one that knew a 31-bit seed of the match
    # could work out its opponent's.
    purpose = (settings.seed, one.identity, two.identity, number)
    game, rounds, seconds = settings.game, settings.rounds, settings.time
    try:
        with (seated(one, game, rounds, seconds) as fresh1,
              seated(two, game, rounds, seconds) as fresh2):
            play = _play_nim if game == "nim" else _play_rps
            return play(fresh1, fresh2, purpose, settings)
    except BotFailed as failure:
        return Result(culprit=failure.name, fault=failure.fault)


def _play_rps(fresh1: Fresh, fresh2: Fresh, purpose: tuple[Any, ...],
              settings: Settings) -> Result:
    game = Game(fresh1(derive_seed(*purpose, 1)),
                fresh2(derive_seed(*purpose, 2)), output=None)
    game.play_game(settings.rounds)
    return Result(*game.score, settings.rounds - sum(game.score))


def _play_nim(fresh1: Fresh, fresh2: Fresh, purpose: tuple[Any, ...],
              settings: Settings) -> Result:
    wins = 0
    for rows in settings.rows:
        for number in range(settings.rounds):
            one = fresh1(derive_seed(*purpose, rows, number, 1))
            two = fresh2(derive_seed(*purpose, rows, number, 2))
            players = (two, one) if number % 2 else (one, two)
            game = nim.Game(*players, rows, output=None)
            game.play_game()
            wins += game.winner == players.index(one) + 1
    return Result(wins, len(settings.rows) * settings.rounds - wins)
