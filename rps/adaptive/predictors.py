"""Many cheap guesses at a player's next move.

Each predictor returns a clue: an arrow toward the move that it expects, from
length 0 (no idea) to 1 (sure). None has to be good. The mixers find out which
are, against this opponent.
"""

from typing import Protocol

from rps.adaptive.arrows import ARROWS

__all__: list[str] = []

ROUNDS_KEPT = 1000

# The share of a tally that survives each time it is added to.
FOREVER, SLOW, FAST = 1.0, 0.95, 0.73


class History(dict[str, bytes]):
    """The latest rounds from one player's side, told in several ways.

    Each telling, or track, has one byte a round.
    """

    def __missing__(self, track: str) -> bytes:
        return b"\0"  # a made-up round, so that the first has a last one

    def add(self, own: int, other: int) -> None:
        shift = (own - self["own"][-1]) % 3
        other_shift = (other - self["other"][-1]) % 3
        result = (own - other) % 3
        latest = {
            "nothing": 0,
            "own": own,
            "other": other,
            "both": 3 * own + other,
            "sum": (own + other) % 3,
            "shift": shift,
            "result": result,
            "shifts and result": 9 * shift + 3 * other_shift + result,
        }
        for track, symbol in latest.items():
            self[track] = self[track][1 - ROUNDS_KEPT:] + bytes([symbol])


class Predictor(Protocol):
    def update(self, history: History) -> complex:
        """Take in the round just added to `history`, and guess the next."""


class Tally:
    """Counts what the player did after the last `length` rounds of `track`.

    Moves are counted as steps on from the last entry in the track `origin`.
    From "own", for instance, rock then paper counts as paper then scissors.
    """

    def __init__(self, track: str, length: int, origin: str,
                 memory: float) -> None:
        self.track, self.length, self.origin = track, length, origin
        self.memory = memory
        self.tallies: dict[bytes, complex] = {}
        self.context = b""
        self.start = 0j

    def update(self, history: History) -> complex:
        step = ARROWS[history["own"][-1]] * self.start.conjugate()
        tallies, context = self.tallies, self.context
        tallies[context] = tallies.get(context, 0) * self.memory + step

        self.context = history[self.track][-self.length:]
        self.start = ARROWS[history[self.origin][-1]]
        tally = tallies.get(self.context, 0)
        return self.start * tally / (abs(tally) + 1.5)


class Window:
    """Expects the player's commonest move of the last `length` rounds."""

    def __init__(self, length: int) -> None:
        self.length = length

    def update(self, history: History) -> complex:
        moves = history["own"][-self.length:]
        tally = sum(moves.count(move) * ARROWS[move] for move in range(3))
        return tally / (abs(tally) + 1)


class Echo:
    """Expects the player to do what followed the last time it was like this.

    That is the latest of the longest matches, of up to `limit` rounds, for
    the end of `track`.
    """

    def __init__(self, track: str, limit: int) -> None:
        self.track, self.limit = track, limit
        self.length = 0

    def update(self, history: History) -> complex:
        track = history[self.track]
        # A match grows by at most one round at a time.
        for self.length in range(min(self.length + 1, self.limit), 0, -1):
            found = track.rfind(track[-self.length:], 0, -1)
            if found >= 0:
                sequel = ARROWS[history["own"][found + self.length]]
                return 0.7 * sequel * self.length / (self.length + 0.5)
        return 0


class Momentum:
    """Expects the player's last shift again: rock, paper, so scissors."""

    def update(self, history: History) -> complex:
        return ARROWS[(history["own"][-1] + history["shift"][-1]) % 3]


# What a Tally looks at: (track, length, origin).
CONTEXTS = [
    *(("nothing", 1, origin) for origin in ("nothing", "own", "other", "sum")),
    *((track, length, "nothing")
      for track in ("own", "other", "both") for length in (1, 2, 3)),
    ("shift", 1, "own"),
    ("shift", 2, "own"),
    ("result", 1, "own"),
    ("shifts and result", 1, "own"),
]


def every_predictor() -> list[Predictor]:
    """Return a fresh set of predictors for one player."""
    return [
        *(Tally(*context, memory)
          for context in CONTEXTS for memory in (FOREVER, SLOW, FAST)),
        *(Window(length) for length in (5, 10, 20, 50)),
        *(Echo(track, limit)
          for track in ("own", "other", "both") for limit in (1, 3, 20)),
        Momentum(),
    ]


class Panel:
    """Predictors of both players' moves, asked together.

    Those that predict us matter as much as those that predict them: they
    show what an opponent who studies us is about to conclude.
    """

    def __init__(self, of_them: list[Predictor],
                 of_us: list[Predictor]) -> None:
        self.of_them, self.of_us = of_them, of_us
        self.size = len(of_them) + len(of_us)

    def clues(self, theirs: History, ours: History) -> list[complex]:
        return ([predictor.update(theirs) for predictor in self.of_them]
                + [predictor.update(ours) for predictor in self.of_us])
