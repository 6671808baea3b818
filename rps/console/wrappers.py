"""Players that wrap a bot, for the --explain and --sealed options."""

from rps.console.commitment import new_nonce, seal
from rps.console.screen import show
from rps.console.why import (
    explanation,
    labelled_explanation,
    no_explanation_message,
)
from rps.rules import Round
from rps.seats import AnyPlayer


class PlayerWrapper:
    """Forwards move(), learn() and explain() to the wrapped `player`.

    The explanation is cached, so the player is asked at most once per round.
    """

    # The cached explanation of the last round, or None if the player has not
    # been asked for it yet. It starts as "", because no round has been played.
    _explanation: str | None = ""

    def __init__(self, player: AnyPlayer, name: str) -> None:
        self._player, self.name = player, name

    def move(self) -> str:
        return self._player.move()

    def learn(self, my_move: str, their_move: str) -> None:
        self._player.learn(my_move, their_move)
        self._explanation = None

    def explain(self) -> str:
        if self._explanation is None:
            self._explanation = "\n".join(explanation(self._player))
        return self._explanation


class ExplainingPlayer(PlayerWrapper):
    """Wraps a bot, and shows the bot's explanation after each round."""

    def __init__(self, player: AnyPlayer, name: str) -> None:
        super().__init__(player, name)
        # This is shown if the bot has no explanation for its first round.
        self._notice = f"  {no_explanation_message(name)}"

    def learn(self, my_move: str, their_move: str) -> None:
        super().learn(my_move, their_move)
        if text := labelled_explanation(self, self.name) or self._notice:
            show(text)
        self._notice = ""


class SealedPlayer(PlayerWrapper):
    """Shows a hash of the bot's move before the person chooses a move.

    The hashed text is revealed after the round, so that the person can check
    that the bot did not cheat.
    """

    _move = _contents = ""

    def seal(self) -> None:
        """Choose the next move, and show only its hash."""
        # Call explain() now, so that its answer is cached for the `why`
        # command. If the bot were asked after choosing its next move, the
        # answer could reveal that move.
        self.explain()
        self._move = self._player.move()
        self._contents = f"{self._move} {new_nonce()}"
        # Use print(), because show() could wrap the line, which would make the
        # hash harder to copy.
        print("Sealed:", seal(self._contents))

    def move(self) -> str:
        return self._move

    def open(self, game: object, round_: Round) -> None:
        """Reveal the hashed text. The game calls this after each round."""
        show(f"Opened: {self._contents}")
