"""The campaign's last opponent. It announces its guesses, but may bluff."""

from rps.adaptive import AdaptivePlayer

# Bluffer predicts the player's next move, and announces the prediction if it
# is at least this likely. That seldom happens if the player moves at random.
MIN_CONFIDENCE = 0.7
RULE = ("When you beat an honest slip, its next one is a bluff: it plays the "
        "very move that it names. It never bluffs twice in a row.")


class Bluffer(AdaptivePlayer):
    """An adaptive player that sometimes announces which move it expects.

    It announces the move that it expects from its opponent when it is
    confident, and also after losing a round in which it made an announcement.
    `slip` holds the announced move, or "" if there is none.

    If it announces that it expects rock, it normally plays paper. When
    bluffing, it plays rock instead. RULE says when it bluffs.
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
