"""When a match is over: after some rounds, a best-of, or a lead."""

from rps.support.text import brief

DEFAULT_ROUNDS = 3
# Two programs may never settle a best-of or a lead. They stop after this many
# rounds, or after ten times their goal if that is more.
STALEMATE_ROUNDS = 10_000


class Ending:
    """The end of one match. See Game.play_game() for the arguments."""

    def __init__(self, rounds: int | None, best_of: int | None,
                 lead: int | None, has_a_person: bool) -> None:
        check_ending(rounds, best_of, lead)
        self.is_set = bool(rounds or best_of or lead)
        self._wins = best_of // 2 + 1 if best_of else 0
        self._lead = lead or 0
        self._most_rounds: float
        if rounds or not (self.is_set or has_a_person):
            self._most_rounds = rounds or DEFAULT_ROUNDS
        elif has_a_person:
            self._most_rounds = float("inf")
        else:
            self._most_rounds = max(STALEMATE_ROUNDS,
                                    10 * (self._wins or self._lead))
        self.stalemate = 0  # the rounds after which it was given up

    def is_reached(self, played: int, score: tuple[int, int]) -> bool:
        """Say whether the match is over, from its rounds and its score."""
        if self._wins and max(score) >= self._wins:
            return True
        if self._lead and abs(score[0] - score[1]) >= self._lead:
            return True
        if played < self._most_rounds:
            return False
        if self._wins or self._lead:
            self.stalemate = played
        return True


def check_ending(rounds: int | None, best_of: int | None,
                 lead: int | None) -> None:
    """Refuse a match whose end makes no sense."""
    given = [number for number in (rounds, best_of, lead)
             if number is not None]
    if len(given) > 1:
        raise ValueError("give only one of rounds, best_of and lead")
    for number in given:
        if not isinstance(number, int) or number < 1:
            raise ValueError("a match needs a whole number, 1 or more, "
                             f"not {brief(number)}")
    if best_of and best_of % 2 == 0:
        raise ValueError(f"a best-of must be odd, and {best_of} is even")
