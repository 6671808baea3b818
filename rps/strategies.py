"""Three opponents that a person can beat by thinking, and a learner can copy.

Each class runs by itself, below these imports and `from rps import *`.

>>> player = MarkovPlayer()
>>> for their_move in ["rock", "paper", "rock", "paper"]:
...     player.learn("rock", their_move)
>>> player.move()  # after paper came rock
'paper'
"""

from collections import Counter, defaultdict
from functools import cached_property

from rps.players import Player

__all__ = ["FrequencyPlayer", "MarkovPlayer", "WinStayPlayer"]


class FrequencyPlayer(Player):
    """Beats its opponent's commonest move."""

    _their_last = ""

    @cached_property  # made on first use, so it needs no __init__
    def _seen(self) -> Counter[str]:
        return Counter()

    def move(self) -> str:
        expected = self.rng.choice(self._commonest(self._seen))
        return self.rulebook.answer_to(expected)

    def learn(self, my_move: str, their_move: str) -> None:
        self._seen[their_move] += 1
        self._their_last = their_move

    def explain(self) -> str:
        seen = self._seen - Counter([self._their_last])  # as it was then
        tied = self._commonest(seen)
        if len(tied) == len(self.rulebook.moves):
            return "I saw no favourite move of yours, so I played at random."
        if len(tied) > 1:
            return (f"You had played {' and '.join(tied)} the most, so I "
                    "tossed a coin for which to beat.")
        move, times = tied[0], seen[tied[0]]
        answer = self.rulebook.answer_to(move)
        count = f" ({times} of {seen.total()} times)" if times > 2 else ""
        return (f"I expected {move}, so I played {answer}. It "
                f"was your commonest move{count}.")

    def _commonest(self, seen: Counter[str]) -> list[str]:
        most = max(seen[move] for move in self.rulebook.moves)
        return [move for move in self.rulebook.moves if seen[move] == most]


class WinStayPlayer(Player):
    """Beats its opponent's last move, with the same move if that just did."""

    _last = ("", "")  # my move, and theirs
    _before_last = ("", "")

    def move(self) -> str:
        mine, theirs = self._last
        if theirs not in self.rulebook.moves:  # no round of this game yet
            return self.rng.choice(self.rulebook.moves)
        return self._after(mine, theirs)

    def learn(self, my_move: str, their_move: str) -> None:
        self._before_last = self._last
        self._last = (my_move, their_move)

    def explain(self) -> str:
        mine, theirs = self._before_last
        if theirs not in self.rulebook.moves:
            return "I had nothing to go on, so I played at random."
        return (f"I expected {theirs} again, so I played "
                f"{self._after(mine, theirs)}.")

    def _after(self, mine: str, theirs: str) -> str:
        if self.rulebook.beats(mine, theirs):
            return mine
        return self.rulebook.answer_to(theirs)


class MarkovPlayer(Player):
    """Beats the move that most often followed its opponent's last move."""

    _their_last = ""
    _before_last = ""

    @cached_property  # made on first use, so it needs no __init__
    def _after(self) -> defaultdict[str, Counter[str]]:
        return defaultdict(Counter)

    def move(self) -> str:
        seen = self._after[self._their_last]
        expected = self.rng.choice(self._commonest(seen))
        return self.rulebook.answer_to(expected)

    def learn(self, my_move: str, their_move: str) -> None:
        self._after[self._their_last][their_move] += 1
        self._before_last = self._their_last
        self._their_last = their_move

    def explain(self) -> str:
        seen = self._after[self._before_last] - Counter([self._their_last])
        tied, last = self._commonest(seen), self._before_last
        if len(tied) == len(self.rulebook.moves):
            return "I saw no pattern to go by, so I played at random."
        if len(tied) > 1:
            return (f"After {last} you had played {' and '.join(tied)} the "
                    "most, so I tossed a coin for which to beat.")
        move, times = tied[0], seen[tied[0]]
        answer = self.rulebook.answer_to(move)
        count = f" ({times} of {seen.total()} times)" if times > 2 else ""
        return (f"I expected {move}, so I played {answer}. You "
                f"had played it after {last} before{count}.")

    def _commonest(self, seen: Counter[str]) -> list[str]:
        most = max(seen[move] for move in self.rulebook.moves)
        return [move for move in self.rulebook.moves if seen[move] == most]
