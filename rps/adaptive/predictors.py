"""Many simple guesses at a player's next move.

Each predictor returns a clue: a complex number that points towards the move
that it expects (see arrows.py). The clue's length runs from 0 for no idea to 1
for certain. A predictor does not have to be good, because mixers.py learns
which predictors work against the current opponent.
"""

from typing import Protocol

from rps.adaptive.arrows import ARROWS
from rps.adaptive.history import History, Pattern

# Decay factors, for a Tally's `memory`. Each time a move is counted, the older
# counts are multiplied by the factor.
FOREVER, SLOW, FAST = 1.0, 0.93, 0.72


class Predictor(Protocol):
    # The habit to tell the player about, when explaining this guess.
    pattern: Pattern

    def update(self, history: History) -> complex:
        """Learn from the last round in `history`, and guess the next."""


class Tally:
    """Expects whatever the player has usually done in the same situation.

    * `memory` is the decay factor for old counts.
    * `track` names the sequence in the History that defines the situation.
      For example, "own" is the player's own moves.
    * `length` is how many rounds of that sequence make up the situation.
    * `origin` lets moves be counted relative to the round before. With "own",
      each move is compared with the player's previous move. So rock-to-paper
      and paper-to-scissors both count as "switch to what beats my last move".
    """

    def __init__(self, memory: float, track: str = "nothing", length: int = 1,
                 origin: str = "nothing") -> None:
        self.memory = memory
        self.track, self.length, self.origin = track, length, origin
        self.pattern = Pattern(track, 0 if track == "nothing" else length,
                               origin)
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
        # Return the guess as a complex number whose length is the confidence.
        # The length is 0.45 if this situation has occurred once before, and up
        # to 0.9 if it has occurred ten times and always led to the same move.
        return self.start * tally / (abs(tally) + 1.2)


class Window:
    """Expects the player's most common move in the last `length` rounds."""

    def __init__(self, length: int) -> None:
        self.length = length
        self.pattern = Pattern(span=length)

    def update(self, history: History) -> complex:
        moves = history["own"][-self.length:]
        tally = sum(ARROWS[move] * moves.count(move) for move in range(3))
        return tally / (abs(tally) + 1)


class Echo:
    """Predicts that an earlier sequence of rounds is repeating.

    It finds the longest earlier run of rounds that matches the latest rounds,
    and predicts the move that came next. If several runs are equally long, the
    most recent is used.

    * `track` names the sequence in the History to search, such as "own".
    * `limit` is the most rounds to match.
    """

    def __init__(self, track: str, limit: int) -> None:
        self.track, self.limit = track, limit
        self.length = 0
        # `pattern` is used to explain the guess to the player. Limit it to
        # four rounds, so that the explanation stays readable.
        self.pattern = Pattern(track, min(limit, 4))

    def update(self, history: History) -> complex:
        track = history[self.track]
        # The longest matching run can be at most one round longer than it was
        # last time. So try that length first, and then shorter lengths.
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
