"""One match: two bots and a seed in, a result out."""

import os
from typing import Any, NamedTuple

from rps.classroom.bots.bot import Bot, VersionWatch
from rps.classroom.bots.clock import CAN_SEE_ACTIVITY
from rps.classroom.bots.options import derive_seed
from rps.classroom.bots.version import Played
from rps.classroom.faults import BotFailed, Fault
from rps.classroom.games.base import Totals
from rps.classroom.play.settings import Settings
from rps.support.errors import UserError

Key = tuple[str, str, int]


class Match(NamedTuple):
    """The `number`th meeting of two bots."""

    one: Bot
    two: Bot
    number: int

    @property
    def key(self) -> Key:
        return self.one.name, self.two.name, self.number


class MatchResult(NamedTuple):
    """The first bot's totals, or else whose fault ended the match."""

    played: tuple[Played, Played]
    time: float | None  # as --time was
    totals: Totals = Totals(0, 0, 0)
    culprit: str = ""
    fault: Fault | None = None
    moves: str = ""  # only on the way to their file


def is_worth_replaying(number: int, fault: Fault | None) -> bool:
    """Say whether a match's moves are kept."""
    return number == 1 or fault is not None


def play_match(match: Match, settings: Settings) -> MatchResult:
    """Play a match. Its seeds depend on nothing outside it."""
    one, two, number = match
    for bot in (one, two):
        if bot.path and not os.path.exists(bot.path):
            raise UserError(f"{bot.path} has gone, or this machine cannot see "
                            "it")
    # Hashed in full for each bot: one that knew a 31-bit seed of the match
    # could work out its opponent's.
    purpose = (settings.seed, one.seed_name, two.seed_name, number)
    options = settings.run_options._replace(rounds=settings.rounds,
                                            asks_ahead=CAN_SEE_ACTIVITY)
    first, second = VersionWatch(one), VersionWatch(two)
    totals, culprit, fault = Totals(0, 0, 0), "", None
    games: list[Any] = []
    try:
        with (one.running(options, first.seen) as new_one,
              two.running(options, second.seen) as new_two):
            totals = options.game_type.play_match(
                lambda *game: new_one(derive_seed(*purpose, *game, 1)),
                lambda *game: new_two(derive_seed(*purpose, *game, 2)),
                settings.rounds, settings.rows, games)
    except BotFailed as failure:
        culprit, fault = failure.name, failure.fault
    moves = (options.game_type.write_games(games)
             if is_worth_replaying(number, fault) else "")
    return MatchResult((first.played(), second.played()), settings.time,
                       totals, culprit, fault, moves)
