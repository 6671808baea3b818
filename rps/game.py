"""Game: asks two players for moves, judges them and keeps the record."""

from collections.abc import Callable

from rps.console.commentary import Console
from rps.console.prompt import Quit
from rps.match import Match, Score
from rps.rules import CLASSIC, Round, Rulebook
from rps.seats import (
    AnyPlayer,
    check_players,
    give_rulebook,
    illegal_move,
    seed_players,
)
from rps.summary import Summary, summarize

__all__ = ["Game"]

Output = Callable[[str], object] | bool | None  # print, or the like


class Game:
    """A game between players `p1` and `p2`.

    The same `seed` gives the same game. `output` is called with each piece
    of commentary; None or False is silent. A `rulebook` makes it another game.
    `rounds` is the record of every Round, and each function in `watchers` is
    called with the game and each new one.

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
                 seed: int | None = None, output: Output = print,
                 rulebook: Rulebook | None = None) -> None:
        self.rulebook = self.rulebook if rulebook is None else rulebook
        check_players(p1, p2, "move", "learn")
        seed_players(p1, p2, seed)
        give_rulebook(self.rulebook, p1, p2)
        self.p1 = p1
        self.p2 = p2
        self.rounds: list[Round] = []
        self.watchers: list[Callable[[Game, Round], object]] = []
        self.winner: int | None = None  # 1 or 2, once play_game() has ended
        self._score = Score(self.rounds)
        # The console does all the printing, and all the asking.
        self.console = Console(p1, p2, self.rulebook, self.rounds, output)

    def __repr__(self) -> str:
        return (f"<Game: {self.console.tally(self.score)}, "
                f"rounds played: {len(self.rounds)}>")

    @property
    def score(self) -> tuple[int, int]:
        """The rounds won by p1, and by p2."""
        return self._score.now()

    def play_round(self) -> Round:
        """Play one round, and return it."""
        if self.console.has_a_person:
            self.console.get_ready(self.p1, self.p2)
        move1 = self.p1.move()
        move2 = self.p2.move()
        try:
            round_ = self.rulebook.judge(move1, move2)
        except (KeyError, TypeError):  # it is not in the rulebook
            raise illegal_move(move1, move2, self.console.names,
                               self.rulebook, self.rounds) from None
        self.rounds.append(round_)
        if self.console.shows_rounds:
            self.console.announce_round(round_)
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
        # The players may have been in another game since this one was made.
        give_rulebook(self.rulebook, self.p1, self.p2)
        match = Match(self.rounds, rounds, best_of, lead,
                      self.console.has_a_person)
        self.console.follow(match)
        try:
            while not match.is_over():
                self.play_round()
        except Quit:
            self.console.announce_quit(match)
        except KeyboardInterrupt:  # Ctrl-C
            self.winner = match.winner
            self.console.announce_result(match, on_a_new_line=True)
            raise
        self.winner = match.winner
        self.console.announce_result(match)

    def summary(self, seat: int = 1) -> Summary:
        """Return the totals so far, as p1 sees them, or with seat 2 as p2."""
        return summarize(self.rounds, seat)

    def print_summary(self, seat: int = 1) -> None:
        """Show the summary, even in a game that is otherwise silent."""
        self.console.print_summary(seat)
