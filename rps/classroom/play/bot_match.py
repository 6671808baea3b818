"""Playing the matches between two bots."""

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

Key = tuple[str, str, int]  # the two bots' names, and the match's number

# The Runner, if any, that play_pairing() left open in this worker process. The
# next call can reuse it, instead of starting the same bot again.
_WARM: dict[object, Runner] = {}


class PlannedMatch(NamedTuple):
    """A match to be played. A pair's matches are numbered from 1."""

    one: Bot
    two: Bot
    number: int

    @property
    def key(self) -> Key:
        return self.one.name, self.two.name, self.number


class MatchResult(NamedTuple):
    """The result of one match.

    `totals` has the first bot's wins, losses and draws. If a bot failed,
    `culprit` is that bot's name, and `fault` says what went wrong.
    """

    # A hash of each bot's files, or "" if its version is unknown.
    versions: tuple[str, ...]
    # The value of --time when the match was played.
    time: float | None
    totals: Totals = Totals(0, 0, 0)
    culprit: str = ""
    fault: Fault | None = None
    # False if neither bot used randomness.
    may_vary: bool = True
    # The moves as text. This is emptied once they have been saved to disk.
    moves: str = ""


def keeps_moves(number: int, fault: Fault | None) -> bool:
    """Return True if a match's moves are stored for `rps replay`."""
    return number == 1 or fault is not None


def play_pairing(matches: Sequence[PlannedMatch], settings: Settings,
                 keep_warm: bool = False) -> list[MatchResult]:
    """Play matches between the same two bots, stopping at the first fault.

    With `keep_warm`, the first bot's Runner is left open and cached, because
    the next call in this process is likely to have the same first bot.
    """
    bots = matches[0][:2]
    for bot in bots:
        if bot.path and not os.path.exists(bot.path):
            raise UserError(f"{bot.path} has gone, or this machine cannot see "
                            "it")
    options = settings.run_options._replace(rounds=settings.rounds,
                                            is_scored=True)
    versions = [bot.version(options) for bot in bots]
    warm_key, results = (bots[0].name, versions[0], settings), []
    runners = _WARM.pop(warm_key, None) or Runner(options), Runner(options)
    with ExitStack() as cleanup, runners[1]:
        cleanup.enter_context(runners[0])
        while _WARM:
            _WARM.popitem()[1].close()
        for match in matches:
            results.append(_play(match, settings, versions, *runners))
            if results[-1].fault:
                break
        if keep_warm and not results[-1].fault:
            _WARM[warm_key] = runners[0]
            cleanup.pop_all()
    # If a bot was edited during these matches, its version is unknown.
    now = [bot.version(options) for bot in bots]
    return [result._replace(versions=tuple(
        then if then == still else ""
        for then, still in zip(result.versions, now))) for result in results]


def _play(match: PlannedMatch, settings: Settings, versions: list[str],
          first: Runner, second: Runner) -> MatchResult:
    """Play one match. The bots' seeds do not depend on any other match."""
    one, two, number = match
    # Each bot's seed is derived directly from `purpose`. If both seeds came
    # from one 31-bit match seed, a bot could find the match seed by brute
    # force, and then work out its opponent's seed.
    purpose = (settings.seed, one.seed_name, two.seed_name, number)
    totals, culprit, fault = Totals(0, 0, 0), "", None
    games: list[Any] = []
    for runner in (first, second):
        runner.has_read_outside, runner.may_vary = False, True
    try:
        with one.running(first) as new_one, two.running(second) as new_two:
            totals = settings.game_type.play_match(
                lambda *game: new_one(derive_seed(*purpose, *game, 1)),
                lambda *game: new_two(derive_seed(*purpose, *game, 2)),
                settings.rounds, settings.rows, games)
    except BotFailed as failure:
        culprit, fault = failure.name, failure.fault
    moves = (settings.game_type.write_games(games)
             if keeps_moves(number, fault) else "")
    known = ("" if first.has_read_outside else versions[0],
             "" if second.has_read_outside else versions[1])
    return MatchResult(known, settings.time, totals, culprit, fault,
                       first.may_vary or second.may_vary, moves)
