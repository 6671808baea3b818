"""One match: two bots and a seed in, a result out."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple

from rps.bots.faults import BotFailed, Fault
from rps.bots.games.base import Totals
from rps.bots.runner.bot import Bot
from rps.bots.runner.process import Runner
from rps.classroom.play.settings import Settings
from rps.support.errors import UserError
from rps.support.seeds import derive_seed

Key = tuple[str, str, int]

_WARM: dict[object, Runner] = {}  # in a worker: the last pairing's first bot


class PlannedMatch(NamedTuple):
    """The `number`th meeting of two bots."""

    one: Bot
    two: Bot
    number: int

    @property
    def key(self) -> Key:
        return self.one.name, self.two.name, self.number


class MatchResult(NamedTuple):
    """The first bot's totals, or else whose fault ended the match."""

    versions: tuple[str, ...]  # each is empty, if it cannot be known
    time: float | None  # as --time was
    totals: Totals = Totals(0, 0, 0)
    culprit: str = ""
    fault: Fault | None = None
    may_vary: bool = True  # unless neither bot drew on chance
    moves: str = ""  # only on the way to their file


def is_worth_replaying(number: int, fault: Fault | None) -> bool:
    """Say whether a match's moves are kept."""
    return number == 1 or fault is not None


def play_pairing(matches: Sequence[PlannedMatch], settings: Settings,
                 plays_on: bool = False) -> list[MatchResult]:
    """Play some matches of the same two bots, up to the first fault.

    A process that `plays_on` keeps the first bot warm, as it is often next.
    """
    bots = matches[0][:2]
    for bot in bots:
        if bot.path and not os.path.exists(bot.path):
            raise UserError(f"{bot.path} has gone, or this machine cannot see "
                            "it")
    options = settings.run_options._replace(rounds=settings.rounds,
                                            is_scored=True)
    versions = [bot.version(options) for bot in bots]
    first, results = (bots[0].name, versions[0], settings), []
    runners = _WARM.pop(first, None) or Runner(options), Runner(options)
    with ExitStack() as ending, runners[1]:
        ending.enter_context(runners[0])
        while _WARM:
            _WARM.popitem()[1].close()
        for match in matches:
            results.append(_play(match, settings, versions, *runners))
            if results[-1].fault:
                break
        if plays_on and not results[-1].fault:
            _WARM[first] = runners[0]
            ending.pop_all()
    now = [bot.version(options) for bot in bots]  # one may have been edited
    return [result._replace(versions=tuple(
        then if then == still else ""
        for then, still in zip(result.versions, now))) for result in results]


def _play(match: PlannedMatch, settings: Settings, versions: list[str],
          first: Runner, second: Runner) -> MatchResult:
    """Play a match. Its seeds depend on nothing outside it."""
    one, two, number = match
    # Hashed in full for each bot: one that knew a 31-bit seed of the match
    # could work out its opponent's.
    purpose = (settings.seed, one.seed_name, two.seed_name, number)
    totals, culprit, fault = Totals(0, 0, 0), "", None
    games: list[Any] = []
    for runner in (first, second):
        runner.has_reached, runner.may_vary = False, True
    try:
        with one.running(first) as new_one, two.running(second) as new_two:
            totals = settings.game_type.play_match(
                lambda *game: new_one(derive_seed(*purpose, *game, 1)),
                lambda *game: new_two(derive_seed(*purpose, *game, 2)),
                settings.rounds, settings.rows, games)
    except BotFailed as failure:
        culprit, fault = failure.name, failure.fault
    moves = (settings.game_type.write_games(games)
             if is_worth_replaying(number, fault) else "")
    known = ("" if first.has_reached else versions[0],
             "" if second.has_reached else versions[1])
    return MatchResult(known, settings.time, totals, culprit, fault,
                       first.may_vary or second.may_vary, moves)
