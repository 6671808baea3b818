"""The campaign's last opponent, which announces its guesses and bluffs."""

from rps.adaptive import AdaptivePlayer

# The forecast probability at which a move is announced. Random play seldom
# makes a forecast this confident.
MIN_CONFIDENCE = 0.7
RULE = ("When you beat an honest slip, its next one is a bluff: it plays the "
        "very move that it names. It never bluffs twice in a row.")


class Bluffer(AdaptivePlayer):
    """An adaptive player that sometimes announces which move it expects.

    The announced move is in `slip`. The player announces a move when it is
    confident, or when it lost after its last announcement. Normally it then
    plays the move that beats the announced move. RULE says when it bluffs.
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
        was_beaten = (bool(self.slip)
                      and self.rulebook.beats(their_move, my_move))
        self._is_bluffing = was_beaten and not self._is_bluffing
        chances = self.forecast()
        expected = max(chances, key=chances.__getitem__)
        is_confident = chances[expected] >= MIN_CONFIDENCE
        self.slip = expected if was_beaten or is_confident else ""
