"""Players that take a program's seat, and show more of what it does."""

import hashlib
import secrets
from typing import TYPE_CHECKING

from rps.console.commentary import Voice
from rps.console.why import account_of, explanation, no_account
from rps.rules import Round

if TYPE_CHECKING:
    from rps.game import Game
    from rps.seats import AnyPlayer

NONCE_BYTES = 16  # too many to try, so the hash hides which move it is


class StandIn:
    """Plays, learns and explains as `player` does, asking once a round."""

    _reason: str | None = ""  # None, from a round's end until it is asked for

    def __init__(self, player: "AnyPlayer", voice: Voice) -> None:
        self._player, self._voice = player, voice

    def move(self) -> str:
        return self._player.move()

    def learn(self, my_move: str, their_move: str) -> None:
        self._player.learn(my_move, their_move)
        self._reason = None

    def explain(self) -> str:
        if self._reason is None:
            self._reason = "\n".join(explanation(self._player))
        return self._reason


class Explaining(StandIn):
    """Gives its reason after each round, before it has a next move."""

    def __init__(self, player: "AnyPlayer", voice: Voice, seat: int) -> None:
        super().__init__(player, voice)
        self._name = voice.names[seat]
        self._apology = f"  {no_account(self._name)}"  # said once at most

    def learn(self, my_move: str, their_move: str) -> None:
        super().learn(my_move, their_move)
        if text := account_of(self, self._name) or self._apology:
            self._voice.say(text)
        self._apology = ""


class Sealed(StandIn):
    """Commits to each move by its hash, before the person chooses theirs."""

    _move = _contents = ""

    def seal(self) -> None:
        """Choose the next move, and show only its hash."""
        self.explain()  # now, or `why` could give the sealed move away
        self._move = self._player.move()
        self._contents = f"{self._move} {secrets.token_hex(NONCE_BYTES)}"
        # Never broken into lines, so that it can be copied whole.
        print("Sealed:", hashlib.sha256(self._contents.encode()).hexdigest())

    def move(self) -> str:
        return self._move

    def open(self, game: "Game", round_: Round) -> None:
        """Watch the game, and show what was sealed once it is played."""
        self._voice.say(f"Opened: {self._contents}")
