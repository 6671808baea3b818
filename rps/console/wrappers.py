"""Players that take a program's seat, and show more of what it does."""

from rps.console.commitment import new_nonce, seal
from rps.console.screen import show
from rps.console.why import explanation, no_reason, reason_of
from rps.rules import Round
from rps.seats import AnyPlayer


class Wrapper:
    """Plays, learns and explains as `player` does, asking once a round."""

    _reason: str | None = ""  # None, from a round's end until it is asked for

    def __init__(self, player: AnyPlayer, name: str) -> None:
        self._player, self.name = player, name

    def move(self) -> str:
        return self._player.move()

    def learn(self, my_move: str, their_move: str) -> None:
        self._player.learn(my_move, their_move)
        self._reason = None

    def explain(self) -> str:
        if self._reason is None:
            self._reason = "\n".join(explanation(self._player))
        return self._reason


class Explaining(Wrapper):
    """Gives its reason after each round, before it has a next move."""

    def __init__(self, player: AnyPlayer, name: str) -> None:
        super().__init__(player, name)
        self._apology = f"  {no_reason(name)}"  # said once at most

    def learn(self, my_move: str, their_move: str) -> None:
        super().learn(my_move, their_move)
        if text := reason_of(self, self.name) or self._apology:
            show(text)
        self._apology = ""


class Sealed(Wrapper):
    """Commits to each move by its hash, before the person chooses theirs."""

    _move = _contents = ""

    def seal(self) -> None:
        """Choose the next move, and show only its hash."""
        self.explain()  # now, or `why` could give the sealed move away
        self._move = self._player.move()
        self._contents = f"{self._move} {new_nonce()}"
        # Never broken into lines, so that it can be copied whole.
        print("Sealed:", seal(self._contents))

    def move(self) -> str:
        return self._move

    def open(self, game: object, round_: Round) -> None:
        """Watch the game, and show what was sealed once it is played."""
        show(f"Opened: {self._contents}")
