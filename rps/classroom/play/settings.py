"""All that decides a tournament's results, apart from who enters."""

import os
from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

from rps.bots.games import BotGame, bot_game
from rps.bots.games.base import Position
from rps.bots.runner.run_options import RunOptions, near_path, whole_path
from rps.catalogue import GameKey, choose_game
from rps.classroom.submissions.platforms import PLATFORMS
from rps.support.advice import command_line
from rps.support.errors import UsageError
from rps.support.text import brief, counted, either

# By default. A bot's interval goes by its matches in all, and with these a gap
# of 15 points shows. tests/benchmarks/intervals.py measures that.
FEWEST_A_PAIRING, FEWEST_A_BOT = 10, 150
MOST_MATCHES, MOST_ROUNDS = 100_000, 10_000_000


class Settings(NamedTuple):
    """Each field is named after its option."""

    game: GameKey
    rounds: int  # in Nim, the games from each opening
    rows: tuple[Position, ...]
    matches: int  # 0 until the field is known, or a journal is read
    seed: int | None  # None until one is drawn, or read from a journal
    time: float | None
    against: tuple[str, ...] = ()
    # These are not stored: they go into a bot's version or name, or advice.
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
        """Say what each pairing plays."""
        length = self.game_type.describe_match(self.rounds, self.rows)
        return (f"{counted(self.matches, 'match', 'matches')} of {length} a "
                f"pairing, seed {self.seed}")

    def options(self) -> str:
        """Return the options that repeat this tournament."""
        words = ["--game", self.game_as_typed, "--rounds", self.rounds,
                 "--matches", self.matches, "--seed", self.seed]
        for rows in self.rows:
            words += ["--rows", ",".join(map(str, rows))]
        if self.time:
            words += ["--time", f"{self.time:g}"]
        if self.adapter:
            words += ["--adapter", near_path(self.adapter)]
        if self.platform:
            words += ["--platform", self.platform]
        words.append("--sandbox" if self.sandbox else "--no-sandbox")
        return command_line(*words)


def checked_settings(game: object, rounds: int | None,
                     rows: Iterable[Iterable[int]] | None, matches: int | None,
                     seed: int | None, time: float | None,
                     adapter: str | os.PathLike[str] | None = None,
                     platform: str | None = None) -> Settings:
    """Check what was asked for, and fill in the rest."""
    chosen = choose_game(game)
    if platform not in (None, *PLATFORMS, "none"):
        raise UsageError(f"the platform is {either([*PLATFORMS, 'none'])}, "
                         f"not {brief(platform)}")
    game_type = bot_game(chosen.key)
    rounds = game_type.default_rounds if rounds is None else rounds
    check_count("rounds", rounds, MOST_ROUNDS)
    if matches is not None:
        check_count("matches", matches, MOST_MATCHES)
    if seed is not None and type(seed) is not int:
        raise UsageError(f"a seed is a whole number, not {brief(seed)}")
    if time is not None and not (isinstance(time, (int, float)) and time > 0):
        raise UsageError(f"time must be above 0 seconds, not {brief(time)}")
    return Settings(chosen.key, *game_type.arrange(rounds, rows), matches or 0,
                    seed, time, adapter=whole_path(adapter),
                    platform=platform or "", game_as_typed=chosen.argument)


def usual_matches(sides: int) -> int:
    """Choose the matches a pairing, for so many students and other bots."""
    return max(FEWEST_A_PAIRING, ceil(FEWEST_A_BOT / max(1, sides - 1)))


def check_count(name: str, count: int, most: int) -> None:
    """Refuse anything but a whole number from 1 to `most`."""
    if type(count) is not int or not 1 <= count <= most:
        raise UsageError(f"{name} must be a whole number from 1 to {most:,}, "
                         f"not {brief(count)}")
