"""The campaign's last opponent, which cannot keep a straight face."""

from rps.adaptive import AdaptivePlayer

# How sure it must be of your next move. Luck seldom makes it sure enough, but
# once a bluff has rattled it, it blurts out nearly any guess.
SURE, WHEN_RATTLED = 0.7, 0.37


class LooseLips(AdaptivePlayer):
    """Lets `slip` what it expects, and then plays what beats that."""

    slip = ""

    def move(self) -> str:
        if self.slip:
            return self.rulebook.answer_to(self.slip)
        return super().move()

    def learn(self, my_move: str, their_move: str) -> None:
        super().learn(my_move, their_move)
        is_rattled = self.slip and self.rulebook.beats(their_move, my_move)
        chances = self.forecast()
        expected = max(chances, key=chances.__getitem__)
        is_sure = chances[expected] >= (WHEN_RATTLED if is_rattled else SURE)
        self.slip = expected if is_sure else ""
