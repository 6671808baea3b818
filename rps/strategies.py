"""Three opponents that a person can outwit, and that a student can copy.

To copy a class into your own file, you need only that class, this file's
standard library imports, and `from rps import *`.

>>> player = MarkovPlayer()
>>> for their_move in ["rock", "paper", "rock", "paper"]:
...     player.learn("rock", their_move)
>>> player.move()  # It expects rock, which followed paper last time.
'paper'
"""

from collections import Counter, defaultdict
from functools import cached_property

from rps.players import Player

__all__ = ["FrequencyPlayer", "MarkovPlayer", "WinStayPlayer"]


class FrequencyPlayer(Player):
    """Plays the move that beats its opponent's most frequent move."""

    _their_last = ""

    # A cached_property is created on first use, so no __init__ is needed.
    @cached_property
    def _seen(self) -> Counter[str]:
        """How many times the opponent has played each move."""
        return Counter()

    def move(self) -> str:
        expected = self.rng.choice(self._commonest(self._seen))
        return self.rulebook.answer_to(expected)

    def learn(self, my_move: str, their_move: str) -> None:
        self._seen[their_move] += 1
        self._their_last = their_move

    def explain(self) -> str:
        # learn() has counted one more of the opponent's moves since move()
        # ran. Subtract that one, to get the counts that move() used.
        seen = self._seen - Counter([self._their_last])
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
    """Plays a move that beats its opponent's last move.

    After a win, it repeats the move that won.
    """

    _last = ("", "")  # (my move, the opponent's move)
    _before_last = ("", "")

    def move(self) -> str:
        mine, theirs = self._last
        if theirs not in self.rulebook.moves:
            # No round of this game has been played yet.
            return self.rng.choice(self.rulebook.moves)
        return self._move_after(mine, theirs)

    def learn(self, my_move: str, their_move: str) -> None:
        self._before_last = self._last
        self._last = (my_move, their_move)

    def explain(self) -> str:
        mine, theirs = self._before_last
        if theirs not in self.rulebook.moves:
            return "I had nothing to go on, so I played at random."
        return (f"I expected {theirs} again, so I played "
                f"{self._move_after(mine, theirs)}.")

    def _move_after(self, mine: str, theirs: str) -> str:
        if self.rulebook.beats(mine, theirs):
            return mine
        return self.rulebook.answer_to(theirs)


class MarkovPlayer(Player):
    """Predicts its opponent's next move, and plays the move that beats it.

    For example, if the opponent has just played rock, the prediction is the
    move that they have most often played straight after rock.
    """

    _their_last = ""
    _before_last = ""

    # A cached_property is created on first use, so no __init__ is needed.
    @cached_property
    def _seen_after(self) -> defaultdict[str, Counter[str]]:
        """`_seen_after[a][b]` is how often the opponent played a, then b."""
        return defaultdict(Counter)

    def move(self) -> str:
        seen = self._seen_after[self._their_last]
        expected = self.rng.choice(self._commonest(seen))
        return self.rulebook.answer_to(expected)

    def learn(self, my_move: str, their_move: str) -> None:
        self._seen_after[self._their_last][their_move] += 1
        self._before_last = self._their_last
        self._their_last = their_move

    def explain(self) -> str:
        seen = (self._seen_after[self._before_last]
                - Counter([self._their_last]))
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
