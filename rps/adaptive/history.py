"""The recent rounds from one player's side, and the patterns in them."""

from typing import NamedTuple

from rps.rules import MOVES
from rps.stats.binomial import surprise

ROUNDS_KEPT = 1000
# A count is quoted only if luck would produce it less than one time in ten.
# This is -log(0.1).
MIN_SURPRISE = 2.3

# A history has several named tracks, each with one byte per round. See
# record() for the tracks.
History = dict[str, bytes]

RESULTS = ("a draw", "a win", "a loss")
# The words for a step of 0, 1 or 2 from each origin.
STEPS = {
    "nothing": ("play rock", "play paper", "play scissors"),
    "own": ("repeat your move, so {last} again",
            "switch to what beats your last move, as from {last} to {move}",
            "switch to what your last move beats, as from {last} to {move}"),
    "other": ("copy my last move, which was {last}",
              "play what beats my last move, which was {last}",
              "play what loses to my last move, which was {last}"),
}


def record(history: History, own: int, other: int) -> None:
    """Add a round in which the player chose `own` against `other`."""
    previous = history["own"][-1] if history else own
    latest = {
        "nothing": 0,
        "own": own,
        "other": other,
        "both": 3 * own + other,
        "sum": (own + other) % 3,
        "result": (own - other) % 3,  # 0 for a draw, 1 a win, 2 a loss
        "shift": (own - previous) % 3,  # the step from the previous move
    }
    for track, symbol in latest.items():
        kept = history.get(track, b"")[1 - ROUNDS_KEPT:]
        history[track] = kept + bytes([symbol])


class Pattern(NamedTuple):
    """Describes which rounds to count, to see what a player tends to do.

    The rounds that count are those whose previous `length` entries in `track`
    match the latest ones. Only the last `span` rounds are searched.

    Each move is measured relative to the previous entry in the track `origin`.
    For example, with the origin "own", paper after rock counts as the same
    step as scissors after paper.
    """

    track: str = "nothing"
    length: int = 0
    origin: str = "nothing"
    span: int = ROUNDS_KEPT

    def occasions(self, history: History, move: int) -> tuple[int, int]:
        """Return (times, occasions) for the step that would give `move` now.

        `occasions` is the number of earlier rounds that fit this pattern, and
        `times` is how many of them had that step.
        """
        moves, track = history["own"], history[self.track]
        origins, now = history[self.origin], len(moves)
        moment = self._moment(history)
        # Skip the first rounds, which have too few rounds before them to match
        # the pattern or to measure a step.
        first = max(self.length + 1 if self.track == "shift" else self.length,
                    0 if self.origin == "nothing" else 1, now - self.span)
        steps = [(moves[then] - origins[then - 1]) % 3
                 for then in range(first, now)
                 if track[then - self.length:then] == moment]
        return steps.count((move - origins[-1]) % 3), len(steps)

    def backs(self, history: History, move: int) -> bool:
        """Return True if this pattern predicts `move` more often than luck."""
        return self.origin in STEPS and surprise(
            *self.occasions(history, move), 1 / 3) > MIN_SURPRISE

    def describe(self, history: History, move: int) -> str:
        """Return a sentence that tells the player about their pattern."""
        last = history[self.origin][-1]
        step = STEPS[self.origin][(move - last) % 3].format(last=MOVES[last],
                                                            move=MOVES[move])
        times, moments = self.occasions(history, move)
        count = f"{times} of {moments} times"
        # Mention the span if older rounds were left out of the count.
        if self.span <= len(history["own"]):
            count += f" in the last {self.span:,} rounds"
        return f"{self._when(history)} tend to {step} ({count})."

    def _moment(self, history: History) -> bytes:
        return history[self.track][-self.length:] if self.length else b""

    def _when(self, history: History) -> str:
        yours, mine = (_named(history[side][-self.length:])
                       for side in ("own", "other"))
        match self.track:
            case "own":
                return f"After your {yours}, you"
            case "other":
                return f"After my {mine}, you"
            case "both":
                return f"After your {yours} against my {mine}, you"
            case "result":
                return f"After {RESULTS[history['result'][-1]]}, you"
            case "shift":
                run = _named(history["own"][-self.length - 1:])
                return f"After a run like {run}, you"
        return "You"


def _named(moves: bytes) -> str:
    return "-".join(MOVES[move] for move in moves)
