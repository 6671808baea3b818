"""A match: its score, when it is over, and who has won it."""

from rps.rules import Round
from rps.support.text import brief

DEFAULT_ROUNDS = 3
# Two programs may never settle a best-of or a lead. They stop after this many
# rounds, or after ten times their goal if that is more.
STALEMATE_ROUNDS = 10_000


class Score:
    """Counts the wins in a growing `record` of rounds, from `start` on."""

    def __init__(self, record: list[Round], start: int = 0) -> None:
        self._record, self._counted = record, start
        self._wins = {1: 0, 2: 0, None: 0}  # None counts the draws

    def now(self) -> tuple[int, int]:
        for round_ in self._record[self._counted:]:
            self._wins[round_.winner] += 1
        self._counted = len(self._record)
        return self._wins[1], self._wins[2]


class Match:
    """The rounds that are next added to `record`. See Game.play_game()."""

    def __init__(self, record: list[Round], rounds: int | None,
                 best_of: int | None, lead: int | None,
                 has_a_person: bool) -> None:
        check_ending(rounds, best_of, lead)
        self._record, self._start = record, len(record)
        self.has_an_ending = bool(rounds or best_of or lead)
        # With no ending, the game simply carries on, and so does its score.
        self.score = Score(record, self._start if self.has_an_ending else 0)
        self._wins_needed = best_of // 2 + 1 if best_of else 0
        self._lead_needed = lead or 0
        self._goal = self._wins_needed or self._lead_needed
        if has_a_person and not rounds:
            self._last_round = float("inf")
        elif self._goal:
            self._last_round = self._start + max(STALEMATE_ROUNDS,
                                                 10 * self._goal)
        else:
            self._last_round = self._start + (rounds or DEFAULT_ROUNDS)

    def is_over(self) -> bool:
        return len(self._record) >= self._last_round or (
            self._goal > 0 and self._is_won())

    @property
    def winner(self) -> int | None:
        """Who is ahead: 1, 2, or None for neither."""
        one, two = self.score.now()
        if one == two:
            return None
        return 1 if one > two else 2

    @property
    def stalemate(self) -> int:
        """The rounds after which it was given up, or else 0."""
        if self._goal and self.is_over() and not self._is_won():
            return len(self._record) - self._start
        return 0

    def _is_won(self) -> bool:
        one, two = self.score.now()
        if self._wins_needed:
            return max(one, two) >= self._wins_needed
        return abs(one - two) >= self._lead_needed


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
