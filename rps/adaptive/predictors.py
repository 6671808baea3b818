"""Many cheap guesses at a player's next move.

Each predictor returns a clue: an arrow toward the move that it expects, from
length 0 (no idea) to 1 (sure). None has to be good. The mixers find out which
are, against this opponent.
"""

from typing import Protocol

from rps.adaptive.arrows import ARROWS
from rps.adaptive.history import History, Pattern

# Memories: the share of a tally that survives each time it is added to.
FOREVER, SLOW, FAST = 1.0, 0.93, 0.72


class Predictor(Protocol):
    pattern: Pattern  # what a person would count, to see what it sees

    def update(self, history: History) -> complex:
        """Take in the round just added to `history`, and guess the next."""


class Tally:
    """Counts what the player did after the last `length` rounds of `track`.

    Moves are counted as steps on from the last entry in the track `origin`.
    From "own", for instance, rock then paper counts as paper then scissors.
    """

    def __init__(self, memory: float, track: str = "nothing", length: int = 1,
                 origin: str = "nothing") -> None:
        self.memory = memory
        self.track, self.length, self.origin = track, length, origin
        self.pattern = Pattern(track, length * (track != "nothing"), origin)
        self.tallies: dict[bytes, complex] = {}
        self.context = b""
        self.tally = 0j
        self.start = ARROWS[0]

    def update(self, history: History) -> complex:
        step = ARROWS[history["own"][-1]] / self.start
        self.tallies[self.context] = self.tally * self.memory + step

        self.context = history[self.track][-self.length:]
        self.start = ARROWS[history[self.origin][-1]]
        self.tally = tally = self.tallies.get(self.context, 0j)
        # One sighting makes a clue of length 0.45, and ten that agree, 0.9.
        return self.start * tally / (abs(tally) + 1.2)


class Window:
    """Expects the player's commonest move of the last `length` rounds."""

    def __init__(self, length: int) -> None:
        self.length = length
        self.pattern = Pattern(span=length)

    def update(self, history: History) -> complex:
        moves = history["own"][-self.length:]
        tally = sum(ARROWS[move] * moves.count(move) for move in range(3))
        return tally / (abs(tally) + 1)


class Echo:
    """Expects the player to do what followed the last time it was like this.

    That is the latest of the longest matches, of up to `limit` rounds, for
    the end of `track`.
    """

    def __init__(self, track: str, limit: int) -> None:
        self.track, self.limit = track, limit
        self.length = 0
        self.pattern = Pattern(track, min(limit, 4))  # short enough to tell

    def update(self, history: History) -> complex:
        track = history[self.track]
        # A match can be at most one round longer than the one before it.
        self.length = min(self.length + 1, self.limit)
        while self.length:
            found = track.rfind(track[-self.length:], 0, -1)
            if found >= 0:
                sequel = ARROWS[history["own"][found + self.length]]
                return sequel * (0.8 * self.length / (self.length + 0.6))
            self.length -= 1
        return 0j


def every_predictor() -> list[Predictor]:
    """Return a fresh set of predictors for one player."""
    move_tracks = ("own", "other", "both")
    return [
        *(Tally(memory, origin=origin)
          for origin in ("nothing", "own", "other", "sum")
          for memory in (FOREVER, SLOW, FAST)),
        *(Tally(memory, track, length) for track in move_tracks
          for length in (1, 2, 3, 4) for memory in (FOREVER, FAST)),
        *(Tally(memory, track, length, origin="own")
          for track, length in (("shift", 2), ("result", 1))
          for memory in (FOREVER, FAST)),
        *(Window(length) for length in (5, 10, 20, 50)),
        *(Echo(track, limit) for track in move_tracks for limit in (1, 3, 20)),
    ]
