"""The campaign's last opponent, which says what it expects, and bluffs."""

from rps.adaptive import AdaptivePlayer

SURE = 0.7  # how likely a move must seem, which luck alone seldom achieves
RULE = ("When you beat an honest slip, its next one is a bluff: it plays the "
        "very move that it names. It never bluffs twice in a row.")


class Bluffer(AdaptivePlayer):
    """Lets `slip` which move it expects, once it is sure or has just lost.

    An honest slip is followed by the move that beats it. See RULE for a bluff.
    """

    slip = ""
    _is_bluffing = False

    def move(self) -> str:
        if not self.slip:
            return super().move()
        if self._is_bluffing:
            return self.slip
        return self.rulebook.answer_to(self.slip)

    def learn(self, my_move: str, their_move: str) -> None:
        super().learn(my_move, their_move)
        was_read = bool(self.slip) and self.rulebook.beats(their_move, my_move)
        self._is_bluffing = was_read and not self._is_bluffing
        chances = self.forecast()
        expected = max(chances, key=chances.__getitem__)
        self.slip = expected if was_read or chances[expected] >= SURE else ""
