"""All that decides a tournament's results, apart from who enters."""

import shlex
from collections.abc import Iterable
from typing import NamedTuple

from rps.bots.builtin import BUILT_IN
from rps.console.text import brief, counted
from rps.errors import UsageError
from rps.nim.rules import OPENING, Rows, check_opening

DEFAULT_MATCHES = 10
DEFAULT_ROUNDS = {"rps": 1_000, "nim": 100}
MOST_MATCHES, MOST_ROUNDS = 100_000, 10_000_000


class Settings(NamedTuple):
    """Each field is named after its option. Make one with choose()."""

    game: str
    rounds: int  # in Nim, the games from each opening
    rows: tuple[Rows, ...]
    matches: int
    seed: int | None  # None until one is drawn, or read from a journal
    time: float | None
    against: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return "Nim" if self.game == "nim" else "Rock Paper Scissors"

    @property
    def unit(self) -> str:
        """What a score is."""
        return ("percentage of games won" if self.game == "nim"
                else "net wins per 100 rounds")

    @property
    def bounds(self) -> tuple[float, float]:
        """The worst score, and the best."""
        return (0 if self.game == "nim" else -100), 100

    def score(self, wins: int, losses: int, draws: int) -> float:
        """Score one side of a match."""
        points = wins if self.game == "nim" else wins - losses
        return 100 * points / (wins + losses + draws)

    def describe(self) -> str:
        """Say what each pairing plays."""
        length = counted(self.rounds, "round")
        if self.game == "nim":
            length = f"{counted(self.rounds, 'game')} from " + " and ".join(
                "-".join(map(str, rows)) for rows in self.rows)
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
        return shlex.join(map(str, words))


def choose(game: str, rounds: int | None, rows: Iterable[Iterable[int]] | None,
           matches: int, seed: int | None, time: float | None) -> Settings:
    """Check what was asked for, and fill in the rest."""
    if game not in BUILT_IN:
        raise UsageError(f'the game is "rps" or "nim", not {brief(game)}')
    if rows is not None and game != "nim":
        raise UsageError("rows are for Nim: choose that game, with --game nim")
    rounds = DEFAULT_ROUNDS[game] if rounds is None else rounds
    check_count("rounds", rounds, MOST_ROUNDS)
    check_count("matches", matches, MOST_MATCHES)
    if seed is not None and type(seed) is not int:
        raise UsageError(f"a seed is a whole number, not {brief(seed)}")
    if time is not None and not (isinstance(time, (int, float)) and time > 0):
        raise UsageError(f"time must be above 0 seconds, not {brief(time)}")
    if game == "rps":
        return Settings(game, rounds, (), matches, seed, time)
    try:
        openings = tuple(sorted(set(map(check_opening, rows or [OPENING]))))
    except TypeError:
        raise UsageError("rows is a list of openings, such as "
                         "[(3, 5, 7)]") from None
    # An even number of games, so that each side starts equally often.
    return Settings(game, rounds + rounds % 2, openings, matches, seed, time)


def check_count(name: str, count: int, most: int) -> None:
    """Refuse anything but a whole number from 1 to `most`."""
    if type(count) is not int or not 1 <= count <= most:
        raise UsageError(f"{name} must be a whole number from 1 to {most:,}, "
                         f"not {brief(count)}")
