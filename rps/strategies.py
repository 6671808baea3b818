"""Three opponents that a person can beat by thinking, and a learner can copy.

>>> player = MarkovPlayer()
>>> for their_move in ["rock", "paper", "rock", "paper"]:
...     player.learn("rock", their_move)
>>> player.move()  # after paper came rock
'paper'
"""

from collections import Counter, defaultdict
from functools import cached_property

from rps.players import Player
from rps.rules import BEATEN_BY, MOVES, beats

__all__ = ["FrequencyPlayer", "MarkovPlayer", "WinStayPlayer"]

NO_IDEA = "I had nothing to go on, so I played at random."


class FrequencyPlayer(Player):
    """Beats its opponent's commonest move."""

    _reason = NO_IDEA

    @cached_property
    def _seen(self) -> Counter[str]:
        return Counter()

    def move(self) -> str:
        return BEATEN_BY[self.rng.choice(commonest(self._seen))]

    def learn(self, my_move: str, their_move: str) -> None:
        self._reason = reason("So far", self._seen)  # before it changes
        self._seen[their_move] += 1

    def explain(self) -> str:
        return self._reason


class WinStayPlayer(Player):
    """Keeps a move that won. Otherwise it beats its opponent's last move."""

    _next: str | None = None
    _reason = _next_reason = NO_IDEA

    def move(self) -> str:
        return self._next or self.rng.choice(MOVES)

    def learn(self, my_move: str, their_move: str) -> None:
        self._reason = self._next_reason
        if beats(my_move, their_move):
            self._next = my_move
            self._next_reason = f"I had just won with {my_move}, so I kept it."
        else:
            self._next = BEATEN_BY[their_move]
            self._next_reason = (f"I had not won against your {their_move}, "
                                 "so I played what beats it.")

    def explain(self) -> str:
        return self._reason


class MarkovPlayer(Player):
    """Beats the move that most often followed its opponent's last move."""

    _their_last: str | None = None
    _reason = NO_IDEA

    @cached_property
    def _after(self) -> defaultdict[str | None, Counter[str]]:
        return defaultdict(Counter)

    def move(self) -> str:
        followers = self._after[self._their_last]
        return BEATEN_BY[self.rng.choice(commonest(followers))]

    def learn(self, my_move: str, their_move: str) -> None:
        followers = self._after[self._their_last]
        self._reason = reason(f"After {self._their_last}", followers)
        followers[their_move] += 1
        self._their_last = their_move

    def explain(self) -> str:
        return self._reason


def commonest(seen: Counter[str]) -> list[str]:
    """List the moves that were seen most: all three, if none was."""
    most = max(seen.values(), default=0)
    return [move for move in MOVES if seen[move] == most]


def reason(when: str, seen: Counter[str]) -> str:
    """Say what a player made of the moves that it had `seen`."""
    likeliest = commonest(seen)
    if not seen.total():
        return NO_IDEA
    if len(likeliest) == len(MOVES):
        return (f"{when} you had played each move equally often, so I played "
                "at random.")
    times = f"{seen[likeliest[0]]} of {seen.total()} times"
    if len(likeliest) == 2:
        return (f"{when} you had played {' and '.join(likeliest)} {times} "
                "each, so I tossed a coin for which to beat.")
    return (f"{when} you had played {likeliest[0]} {times}, so I played "
            f"{BEATEN_BY[likeliest[0]]}.")
