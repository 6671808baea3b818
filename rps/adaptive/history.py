"""Recording one player's recent rounds, and finding patterns in them."""

from typing import NamedTuple

from rps.rules import MOVES
from rps.stats.binomial import surprise

ROUNDS_KEPT = 1000
# An explanation mentions a pattern only if its p-value is below 0.1. This
# constant is -log(0.1).
MIN_SURPRISE = 2.3

# A history holds several sequences, called tracks, with one byte per round.
# For example, history["own"] has the player's moves. See record() for the full
# list of tracks.
History = dict[str, bytes]

RESULTS = ("a draw", "a win", "a loss")
# Phrases that describe a player's move, keyed by what it is compared with:
# "own" is that player's last move, and "other" is their opponent's last move.
# The three phrases are for playing that same move, the move that beats it, and
# the move that loses to it. With "nothing", the phrases just name the moves.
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
        # 0 if `own` repeats `previous`, 1 if it beats it, 2 if it loses to it.
        "shift": (own - previous) % 3,
    }
    for track, symbol in latest.items():
        kept = history.get(track, b"")[1 - ROUNDS_KEPT:]
        history[track] = kept + bytes([symbol])


class Pattern(NamedTuple):
    """Describes which rounds to count, to see what a player tends to do.

    For example, suppose that the player has just played rock and then paper.
    Pattern("own", 2) counts what they did after each earlier rock-paper.

    * `track` names the sequence in the History to compare.
    * `length` is how many rounds of that sequence must match.
    * `origin` lets moves be counted relative to the round before. With "own",
      each move is compared with the player's previous move. So rock-to-paper
      and paper-to-scissors both count as "switch to what beats my last move".
    * `span` is how many recent rounds are searched.
    """

    track: str = "nothing"
    length: int = 0
    origin: str = "nothing"
    span: int = ROUNDS_KEPT

    def occasions(self, history: History, move: int) -> tuple[int, int]:
        """Return (times, occasions): how often this pattern led to `move`.

        `occasions` is the number of earlier rounds that fit this pattern.
        `times` is how many of those rounds had the same kind of move as
        `move`. For example, if `origin` is "own" and `move` repeats the
        player's last move, then `times` counts repeats of any move.
        """
        moves, track = history["own"], history[self.track]
        origins, now = history[self.origin], len(moves)
        moment = self._moment(history)
        # Skip the start of the game, where there are too few earlier rounds to
        # compare with.
        first = max(self.length + 1 if self.track == "shift" else self.length,
                    0 if self.origin == "nothing" else 1, now - self.span)
        steps = [(moves[then] - origins[then - 1]) % 3
                 for then in range(first, now)
                 if track[then - self.length:then] == moment]
        return steps.count((move - origins[-1]) % 3), len(steps)

    def backs(self, history: History, move: int) -> bool:
        """Return True if `move` followed this pattern too often to be luck."""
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
