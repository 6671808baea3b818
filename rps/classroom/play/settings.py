"""The options that decide a tournament's results."""

import os
from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

from rps.bots.games import BotGame, bot_game
from rps.bots.games.base import Position
from rps.bots.runner.run_options import RunOptions, absolute_path, short_path
from rps.catalogue import GameKey, choose_game
from rps.classroom.submissions.platforms import PLATFORMS
from rps.support.advice import command_line
from rps.support.errors import UsageError
from rps.support.text import brief, counted, either

# By default, each pair plays at least 10 matches, and each bot plays at least
# 150 in total. That is enough to give two bots different ranks if their scores
# differ by 15 net wins per 100 rounds. See tests/benchmarks/intervals.py.
MIN_MATCHES_PER_PAIR, MIN_MATCHES_PER_BOT = 10, 150
MAX_MATCHES, MAX_ROUNDS = 100_000, 10_000_000


class Settings(NamedTuple):
    """A tournament's settings. Most fields are named after an option."""

    game: GameKey
    # The number of rounds in a match. In Nim, this is the number of games that
    # are played from each starting position.
    rounds: int
    rows: tuple[Position, ...]
    # How many matches each pair of bots plays. If the user did not say, this
    # starts as 0, and is later set from the stored results or to a default.
    matches: int
    # This is None until a seed is generated or read from stored results.
    seed: int | None
    time: float | None
    against: tuple[str, ...] = ()
    # The fields below need not be stored with the results. They affect only
    # the bots' names, the hashes that show whether a bot has changed, and the
    # command lines that rps suggests to the user.
    adapter: str = ""
    sandbox: bool = False
    platform: str = ""
    game_as_typed: str = ""

    @property
    def game_type(self) -> BotGame:
        return bot_game(self.game)

    @property
    def run_options(self) -> RunOptions:
        return RunOptions(self.game, self.time, adapter=self.adapter,
                          sandbox=self.sandbox, platform=self.platform)

    def describe(self) -> str:
        """Describe the matches that each pair of bots plays."""
        length = self.game_type.describe_match(self.rounds, self.rows)
        return (f"{counted(self.matches, 'match', 'matches')} of {length} a "
                f"pairing, seed {self.seed}")

    def options(self) -> str:
        """Return the command-line options that repeat this tournament."""
        words = ["--game", self.game_as_typed, "--rounds", self.rounds,
                 "--matches", self.matches, "--seed", self.seed]
        for rows in self.rows:
            words += ["--rows", ",".join(map(str, rows))]
        if self.time:
            words += ["--time", f"{self.time:g}"]
        if self.adapter:
            words += ["--adapter", short_path(self.adapter)]
        if self.platform:
            words += ["--platform", self.platform]
        words.append("--sandbox" if self.sandbox else "--no-sandbox")
        return command_line(*words)


def checked_settings(game: object, rounds: int | None,
                     rows: Iterable[Iterable[int]] | None, matches: int | None,
                     seed: int | None, time: float | None,
                     adapter: str | os.PathLike[str] | None = None,
                     platform: str | None = None) -> Settings:
    """Validate the user's options, and fill in the defaults."""
    chosen = choose_game(game)
    if platform not in (None, *PLATFORMS, "none"):
        raise UsageError(f"the platform is {either([*PLATFORMS, 'none'])}, "
                         f"not {brief(platform)}")
    game_type = bot_game(chosen.key)
    rounds = game_type.default_rounds if rounds is None else rounds
    check_count("rounds", rounds, MAX_ROUNDS)
    if matches is not None:
        check_count("matches", matches, MAX_MATCHES)
    if seed is not None and type(seed) is not int:
        raise UsageError(f"a seed is a whole number, not {brief(seed)}")
    if time is not None and not (isinstance(time, (int, float)) and time > 0):
        raise UsageError(f"time must be above 0 seconds, not {brief(time)}")
    return Settings(chosen.key, *game_type.arrange(rounds, rows), matches or 0,
                    seed, time, adapter=absolute_path(adapter),
                    platform=platform or "", game_as_typed=chosen.argument)


def default_matches(sides: int) -> int:
    """Return the default number of matches for each pair of bots.

    `sides` is the number of competitors. Each student counts as one, and so
    does each bot that no student wrote, such as a built-in player.
    """
    return max(MIN_MATCHES_PER_PAIR,
               ceil(MIN_MATCHES_PER_BOT / max(1, sides - 1)))


def check_count(name: str, count: int, most: int) -> None:
    """Raise UsageError unless `count` is an integer from 1 to `most`."""
    if type(count) is not int or not 1 <= count <= most:
        raise UsageError(f"{name} must be a whole number from 1 to {most:,}, "
                         f"not {brief(count)}")
