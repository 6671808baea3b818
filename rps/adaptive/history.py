"""The latest rounds from one player's side, and the patterns in them."""

from typing import NamedTuple

from rps.rules import MOVES

ROUNDS_KEPT = 1000

# Each telling, or track, has a name and one byte a round.
History = dict[str, bytes]

RESULTS = ("a draw", "a win", "a loss")
SHIFTS = ("a repeat", "a step up", "a step down")
# What a step of 0, 1 or 2 from each origin is called.
STEPS = {
    "nothing": tuple(f"played {move}" for move in MOVES),
    "own": ("repeated your move", "stepped up (R>P>S)",
            "stepped down (S>P>R)"),
    "other": ("copied my last move", "played what beats my last move",
              "played what my last move beats"),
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
        """Say whether there is a count to tell that speaks for `move`."""
        times, moments = self.occasions(history, move)
        return self.origin in STEPS and times > max(1, moments / 3)

    def describe(self, history: History, move: int) -> str:
        """Put the count into words, for the player who made the moves."""
        step = STEPS[self.origin][(move - history[self.origin][-1]) % 3]
        times, moments = self.occasions(history, move)
        if self.span < len(history["own"]):
            return f"you {step} in {times} of the latest {moments} rounds"
        return f"{self._when(history)}you {step} {times} of {moments} times"

    def _moment(self, history: History) -> bytes:
        return history[self.track][-self.length:] if self.length else b""

    def _when(self, history: History) -> str:
        yours = _spell(history["own"][-self.length:])
        mine = _spell(history["other"][-self.length:])
        match self.track:
            case "own":
                return f"after your {yours} "
            case "other":
                return f"after my {mine} "
            case "both":
                return f"after your {yours} met my {mine} "
            case "result" | "shift":
                names = RESULTS if self.track == "result" else SHIFTS
                events = [names[symbol] for symbol in self._moment(history)]
                return f"after {' then '.join(events)} "
        return ""


def _spell(moves: bytes) -> str:
    """Name one move in full, and a run of them by initials, as in R-P-P."""
    if len(moves) == 1:
        return MOVES[moves[0]]
    return "-".join("RPS"[move] for move in moves)
