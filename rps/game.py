"""Game: asks two players for moves, judges them and keeps the record."""

from collections.abc import Callable
from contextlib import suppress

from rps.console.commands import prompts_for
from rps.console.commentary import Commentator
from rps.console.prompt import Quit, hand_out
from rps.endings import Ending
from rps.rules import CLASSIC, Round
from rps.seats import AnyPlayer, check_players, name_players, seed_players
from rps.summary import Summary, summarize
from rps.support.text import brief

__all__ = ["Game"]


class Game:
    """A game between players `p1` and `p2`.

    The same `seed` gives the same game. `output` is called with each piece
    of commentary; None is silent. `rounds` is the record of every Round, and
    each function in `watchers` is called with the game and each new one.

    >>> from rps import CyclePlayer, RockPlayer
    >>> game = Game(CyclePlayer(), RockPlayer(), output=None)
    >>> game.play_round()
    Round(move1='rock', move2='rock', winner=None)
    >>> game.play_game(lead=1)
    >>> game
    <Game: CyclePlayer 1, RockPlayer 0, rounds played: 2>
    """

    rulebook = CLASSIC

    def __init__(self, p1: AnyPlayer, p2: AnyPlayer, *,
                 seed: int | None = None,
                 output: Callable[[str], object] | None = print) -> None:
        check_players(p1, p2, "move", "learn")
        seed_players(p1, p2, seed)
        self.p1, self.p2 = p1, p2
        self.rounds: list[Round] = []
        self._wins = {1: 0, 2: 0, None: 0}
        self.inherited = (0, 0)  # of the score, what others may have played
        self.commentator = Commentator(name_players(p1, p2), output)
        self.prompts = prompts_for(self)  # by seat, for each person
        self.watchers: list[Callable[[Game, Round], object]] = []
        if output is not None:
            self.watchers.append(self.commentator.announce_round)

    def __repr__(self) -> str:
        return (f"<Game: {self.commentator.tally(self.score)}, "
                f"rounds played: {len(self.rounds)}>")

    @property
    def score(self) -> tuple[int, int]:
        """The rounds won by p1, and by p2."""
        return self._wins[1], self._wins[2]

    def play_round(self) -> Round:
        """Play one round, and return it."""
        if self.prompts:  # a person may be playing in other games too
            hand_out(self.prompts, self.p1, self.p2)
        move1, move2 = self.p1.move(), self.p2.move()
        try:
            round_ = self.rulebook.judge(move1, move2)
        except (KeyError, TypeError):  # it is not in the rulebook
            raise self._not_a_move(move1, move2) from None
        self.add_round(round_)
        for watch in self.watchers:
            watch(self, round_)
        self.p1.learn(move1, move2)
        self.p2.learn(move2, move1)
        return round_

    def play_game(self, rounds: int | None = None, best_of: int | None = None,
                  lead: int | None = None) -> None:
        """Play a match, counted from now, and announce its result.

        It ends after `rounds`, when a player has won most of `best_of` (draws
        don't count), or when one is `lead` wins ahead. With none of these the
        game carries on until a person quits, or for three rounds if no person
        plays.
        """
        ending = Ending(self, rounds, best_of, lead)
        with suppress(Quit), self.commentator.covering(self, ending):
            for _ in ending.rounds_to_play():
                self.play_round()

    def add_round(self, round_: Round) -> None:
        """Add a round to the record and the score."""
        self.rounds.append(round_)
        self._wins[round_.winner] += 1

    def summary(self) -> Summary:
        """Return the totals so far, as p1 sees them."""
        return summarize(self.rounds, seat=1)

    def print_summary(self) -> None:
        """Show the summary, even in a game that is otherwise silent."""
        self.commentator.answer(self.commentator.summary(self, seat=1))

    def _not_a_move(self, move1: object, move2: object) -> ValueError:
        moves = self.rulebook.moves
        first_is_legal = isinstance(move1, str) and move1 in moves
        seat, move = (2, move2) if first_is_legal else (1, move1)
        return ValueError(
            f"{self.commentator.names[seat]} played {brief(move)} in round "
            f"{len(self.rounds) + 1}, but move() must return one of {moves}")
