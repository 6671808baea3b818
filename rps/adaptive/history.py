"""The latest rounds from one player's side, and the patterns in them."""

from typing import NamedTuple

from rps.rules import MOVES
from rps.stats.binomial import surprise

ROUNDS_KEPT = 1000
WORTH_CITING = 2.3  # the surprise of a count that luck gives one time in ten

# Each telling, or track, has a name and one byte a round.
History = dict[str, bytes]

RESULTS = ("a draw", "a win", "a loss")
# What a step of 0, 1 or 2 from each origin is called.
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
        "result": (own - other) % 3,  # draw, win, loss
        "shift": (own - previous) % 3,  # stay, up, down
    }
    for track, symbol in latest.items():
        kept = history.get(track, b"")[1 - ROUNDS_KEPT:]
        history[track] = kept + bytes([symbol])


class Pattern(NamedTuple):
    """What a player does after the last `length` rounds of `track`.

    Moves are counted as steps on from the last entry in the track `origin`,
    over the latest `span` rounds.
    """

    track: str = "nothing"
    length: int = 0
    origin: str = "nothing"
    span: int = ROUNDS_KEPT

    def occasions(self, history: History, move: int) -> tuple[int, int]:
        """Count how often the like of `move` came at a moment like this.

        Return that, and the number of such moments.
        """
        moves, track = history["own"], history[self.track]
        origins, now = history[self.origin], len(moves)
        moment = self._moment(history)
        # A step needs a move to start from, and so does a shift.
        first = max(self.length + (self.track == "shift"),
                    self.origin != "nothing", now - self.span)
        steps = [(moves[then] - origins[then - 1]) % 3
                 for then in range(first, now)
                 if track[then - self.length:then] == moment]
        return steps.count((move - origins[-1]) % 3), len(steps)

    def backs(self, history: History, move: int) -> bool:
        """Say whether there is a count worth citing that speaks for `move`."""
        return self.origin in STEPS and surprise(
            *self.occasions(history, move), 1 / 3) > WORTH_CITING

    def describe(self, history: History, move: int) -> str:
        """Put the count into words, for the player who made the moves."""
        last = history[self.origin][-1]
        step = STEPS[self.origin][(move - last) % 3].format(last=MOVES[last],
                                                            move=MOVES[move])
        times, moments = self.occasions(history, move)
        count = f"{times} of {moments} times"
        # Older rounds than those that are kept may have been forgotten.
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
