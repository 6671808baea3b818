"""The players in a game against a friend on another computer.

The local player must commit to each move, by sending the friend a hash of it,
before either move is revealed.
"""

from collections.abc import Callable

from rps.players import HumanPlayer
from rps.seats import AnyPlayer


class CommittingPerson(HumanPlayer):
    """A human player that passes each move to `commit` before playing it."""

    def __init__(self, name: str, commit: Callable[[str], str]) -> None:
        super().__init__(name)
        self._commit = commit

    def move(self) -> str:
        return self._commit(super().move())


class CommittingBot:
    """Wraps a bot, and passes each move to `commit` before playing it."""

    def __init__(self, name: str, bot: AnyPlayer,
                 commit: Callable[[str], str]) -> None:
        self.name, self._bot, self._commit = name, bot, commit

    def move(self) -> str:
        return self._commit(self._bot.move())

    def learn(self, my_move: str, their_move: str) -> None:
        self._bot.learn(my_move, their_move)


class ProxyPlayer:
    """Plays moves chosen by someone else, such as the remote friend.

    `move` is a function that returns the next move.
    """

    def __init__(self, name: str, move: Callable[[], str]) -> None:
        self.name, self._move = name, move

    def move(self) -> str:
        return self._move()

    def learn(self, my_move: str, their_move: str) -> None:
        """Do nothing, because a proxy does not choose its own moves."""
