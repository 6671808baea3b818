"""All that decides a tournament's results, apart from who enters."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from rps.advice import command_line
from rps.console.text import brief, counted, either
from rps.errors import UsageError
from rps.games import KINDS, kind_named
from rps.games.kind import Kind, Position
from rps.runner.terms import Terms, near_path, whole_path

DEFAULT_MATCHES = 10
MOST_MATCHES, MOST_ROUNDS = 100_000, 10_000_000


class Settings(NamedTuple):
    """Each field is named after its option."""

    game: str
    rounds: int  # in Nim, the games from each opening
    rows: tuple[Position, ...]
    matches: int
    seed: int | None  # None until one is drawn, or read from a journal
    time: float | None
    against: tuple[str, ...] = ()
    # These two are not stored: they are a part of each bot's version.
    adapter: str = ""
    sandbox: bool = False

    @property
    def kind(self) -> Kind:
        return kind_named(self.game)

    @property
    def terms(self) -> Terms:
        return Terms(self.game, self.time, adapter=self.adapter,
                     sandbox=self.sandbox)

    def describe(self) -> str:
        """Say what each pairing plays."""
        length = self.kind.describe_match(self.rounds, self.rows)
        return (f"{counted(self.matches, 'match', 'matches')} of {length} a "
                f"pairing, seed {self.seed}")

    def options(self) -> str:
        """Return the options that repeat this tournament."""
        words = ["--game", self.game, "--rounds", self.rounds,
                 "--matches", self.matches, "--seed", self.seed]
        for rows in self.rows:
            words += ["--rows", ",".join(map(str, rows))]
        if self.time:
            words += ["--time", f"{self.time:g}"]
        if self.adapter:
            words += ["--adapter", near_path(self.adapter)]
        if self.sandbox:
            words.append("--sandbox")
        return command_line(*words)


def checked_settings(game: str, rounds: int | None,
                     rows: Iterable[Iterable[int]] | None, matches: int,
                     seed: int | None, time: float | None,
                     adapter: str | os.PathLike[str] | None = None,
                     sandbox: bool = False) -> Settings:
    """Check what was asked for, and fill in the rest."""
    if game not in KINDS:
        games = either(f'"{name}"' for name in KINDS)
        raise UsageError(f"the game is {games}, not {brief(game)}")
    kind = kind_named(game)
    rounds = kind.default_rounds if rounds is None else rounds
    check_count("rounds", rounds, MOST_ROUNDS)
    check_count("matches", matches, MOST_MATCHES)
    if seed is not None and type(seed) is not int:
        raise UsageError(f"a seed is a whole number, not {brief(seed)}")
    if time is not None and not (isinstance(time, (int, float)) and time > 0):
        raise UsageError(f"time must be above 0 seconds, not {brief(time)}")
    return Settings(game, *kind.arrange(rounds, rows), matches, seed, time,
                    adapter=whole_path(adapter), sandbox=sandbox)


def check_count(name: str, count: int, most: int) -> None:
    """Refuse anything but a whole number from 1 to `most`."""
    if type(count) is not int or not 1 <= count <= most:
        raise UsageError(f"{name} must be a whole number from 1 to {most:,}, "
                         f"not {brief(count)}")
