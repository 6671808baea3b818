"""One match: two bots and a seed in, a result out."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple

from rps.classroom.bots.bot import Bot
from rps.classroom.bots.options import Observed, derive_seed
from rps.classroom.bots.process import KeptWarm
from rps.classroom.faults import BotFailed, Fault
from rps.classroom.games.base import Totals
from rps.classroom.play.settings import Settings
from rps.support.errors import UserError

Key = tuple[str, str, int]

_WARM: dict[object, KeptWarm] = {}  # in a worker: the last pairing's first bot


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

    versions: tuple[str, str]  # each is empty, if it cannot be known
    time: float | None  # as --time was
    totals: Totals = Totals(0, 0, 0)
    culprit: str = ""
    fault: Fault | None = None
    may_vary: bool = True  # unless neither bot drew on chance
    moves: str = ""  # only on the way to their file


def is_worth_replaying(number: int, fault: Fault | None) -> bool:
    """Say whether a match's moves are kept."""
    return number == 1 or fault is not None


def play_pairing(matches: Sequence[Match], settings: Settings,
                 plays_on: bool = False) -> list[MatchResult]:
    """Play some matches of the same two bots, up to the first fault.

    A process that `plays_on` keeps the first bot warm, as it is often next.
    """
    bots = matches[0][:2]
    for bot in bots:
        if bot.path and not os.path.exists(bot.path):
            raise UserError(f"{bot.path} has gone, or this machine cannot see "
                            "it")
    versions = [bot.version(settings.run_options) for bot in bots]
    played = []
    first = bots[0].name, versions[0], settings
    warm = _WARM.pop(first, KeptWarm()), KeptWarm()
    with ExitStack() as ending, warm[1]:
        ending.enter_context(warm[0])
        while _WARM:
            _WARM.popitem()[1].close()
        for match in matches:
            played.append(_play(match, settings, warm))
            if played[-1][0].fault:
                break
        if plays_on and not played[-1][0].fault:
            _WARM[first] = warm[0]
            ending.pop_all()
    versions = [version if version == bot.version(settings.run_options) else ""
                for version, bot in zip(versions, bots)]
    return [result._replace(versions=(
        "" if one.has_reached else versions[0],
        "" if two.has_reached else versions[1]))
        for result, one, two in played]


def _play(match: Match, settings: Settings, warm: tuple[KeptWarm, KeptWarm]
          ) -> tuple[MatchResult, Observed, Observed]:
    """Play a match. Its seeds depend on nothing outside it."""
    one, two, number = match
    # Hashed in full for each bot: one that knew a 31-bit seed of the match
    # could work out its opponent's.
    purpose = (settings.seed, one.seed_name, two.seed_name, number)
    options = settings.run_options._replace(rounds=settings.rounds,
                                            is_scored=True)
    first, second = Observed(), Observed()
    totals, culprit, fault = Totals(0, 0, 0), "", None
    games: list[Any] = []
    try:
        with (one.running(options, first, warm[0]) as new_one,
              two.running(options, second, warm[1]) as new_two):
            totals = options.game_type.play_match(
                lambda *game: new_one(derive_seed(*purpose, *game, 1)),
                lambda *game: new_two(derive_seed(*purpose, *game, 2)),
                settings.rounds, settings.rows, games)
    except BotFailed as failure:
        culprit, fault = failure.name, failure.fault
    moves = (options.game_type.write_games(games)
             if is_worth_replaying(number, fault) else "")
    return MatchResult(("", ""), settings.time, totals, culprit, fault,
                       first.may_vary or second.may_vary, moves), first, second
