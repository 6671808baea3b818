"""Game: asks two players for moves, judges them and keeps the score."""

from collections.abc import Callable

from rps.console.commentary import Console
from rps.console.prompt import Quit, has_a_person
from rps.console.screen import Output
from rps.match import Ending, Match
from rps.rules import CLASSIC, Round, Rulebook
from rps.seats import (
    AnyPlayer,
    check_players,
    give_rulebook,
    refuse_illegal_move,
    seed_players,
)
from rps.summary import Summary, count_wins, summarize

__all__ = ["Game"]


class Game:
    """A game between players `p1` and `p2`.

    The same `seed` gives the same game. `output` is called with each piece
    of commentary; None or False is silent. A `rulebook` makes it another game.
    `rounds` is the record of every Round, and each function in `watchers` is
    called with the game and each new round.

    >>> from rps import CyclePlayer, RockPlayer
    >>> game = Game(CyclePlayer(), RockPlayer(), output=None)
    >>> game.play_round()
    Round(move1='rock', move2='rock', winner=None)
    >>> game.play_game(lead=1)
    >>> game
    <Game: CyclePlayer 1, RockPlayer 0, rounds played: 2>
    """

    rulebook = CLASSIC  # rock, paper and scissors

    def __init__(self, p1: AnyPlayer, p2: AnyPlayer, *,
                 seed: int | None = None, output: Output = print,
                 rulebook: Rulebook | None = None) -> None:
        if rulebook is not None:
            self.rulebook = rulebook
        check_players(p1, p2, "move", "learn")
        seed_players(p1, p2, seed)
        give_rulebook(self.rulebook, p1, p2)
        self.p1 = p1
        self.p2 = p2
        self.wins = {1: 0, 2: 0}  # the points of p1, and of p2
        self.rounds: list[Round] = []
        self.watchers: list[Callable[[Game, Round], object]] = []
        self.match: Match | None = None  # the one that is being played
        self.winner: int | None = None  # 1 or 2, once play_game() has ended
        # The console does all the printing, and all the asking.
        self.console = Console(self, output)

    def __repr__(self) -> str:
        return (f"<Game: {self.console.tally(self.score)}, "
                f"rounds played: {len(self.rounds)}>")

    @property
    def score(self) -> tuple[int, int]:
        """The rounds won by p1, and by p2."""
        return self.wins[1], self.wins[2]

    def play_round(self) -> Round:
        """Play one round, and return it."""
        # A match between two programs gets ready only once, as it starts.
        if self.match is None or self.match.has_a_person:
            self._get_ready()
        move1 = self.p1.move()
        move2 = self.p2.move()
        try:
            round_ = self.rulebook.judge(move1, move2)
        except (ValueError, TypeError):
            refuse_illegal_move(self, move1, move2)
        self.rounds.append(round_)
        if round_.winner is not None:
            self.wins[round_.winner] += 1
        self.show_round(round_)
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
        ending = Ending(rounds, best_of, lead)
        self.play_match(Match(self, ending, has_a_person(self)))

    def play_match(self, match: Match) -> None:
        """Play rounds until `match` is over, or a person leaves."""
        give_rulebook(self.rulebook, self.p1, self.p2)
        self.match = match
        try:
            while not match.is_over():
                self.play_round()
        except Quit:
            self.console.announce_quit(match)
        except KeyboardInterrupt:
            # Ctrl-C may have come between recording a round and scoring it.
            self.wins = count_wins(self.rounds)
            self.console.say("")
            self._finish(match)
            raise
        finally:
            self.match = None
        self._finish(match)

    def show_round(self, round_: Round) -> None:
        """Give the commentary on a round that has just been recorded."""
        if self.console.shows_rounds:
            self.console.announce_round(round_, self.match)

    def summary(self, seat: int = 1) -> Summary:
        """Return the totals so far, as p1 sees them, or with seat 2 as p2."""
        return summarize(self.rounds, seat)

    def print_summary(self, seat: int = 1) -> None:
        """Show the summary, even in a game that is otherwise silent."""
        self.console.print_summary(seat)

    def _get_ready(self) -> None:
        """Prepare the players, who may be new or back from another game."""
        give_rulebook(self.rulebook, self.p1, self.p2)
        self.console.prepare_prompts()

    def _finish(self, match: Match) -> None:
        self.winner = match.winner()
        self.console.announce_result(match)
