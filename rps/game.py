"""The Game class, which asks two players for moves and keeps the score."""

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
    of commentary; pass None or False for a silent game. Pass a `rulebook` to
    play by different rules.

    `rounds` lists every Round played so far. After each round, every function
    in `watchers` is called with the game and that round.

    >>> from rps import CyclePlayer, RockPlayer
    >>> game = Game(CyclePlayer(), RockPlayer(), output=None)
    >>> game.play_round()
    Round(move1='rock', move2='rock', winner=None)
    >>> game.play_game(lead=1)
    >>> game
    <Game: CyclePlayer 1, RockPlayer 0, rounds played: 2>
    """

    rulebook = CLASSIC  # the default rules: rock, paper and scissors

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
        self.wins = {1: 0, 2: 0}  # the rounds won by p1 and by p2
        self.rounds: list[Round] = []
        self.watchers: list[Callable[[Game, Round], object]] = []
        self.match: Match | None = None  # the match in progress, if any
        self.winner: int | None = None  # 1 or 2 after a match; None if tied
        # The console prints the commentary and asks people for their moves.
        self.console = Console(self, output)

    def __repr__(self) -> str:
        return (f"<Game: {self.console.tally(self.score)}, "
                f"rounds played: {len(self.rounds)}>")

    @property
    def score(self) -> tuple[int, int]:
        """The number of rounds won by p1, and the number won by p2."""
        return self.wins[1], self.wins[2]

    def play_round(self) -> Round:
        """Play one round, and return it."""
        # Give the players the rules and prompts again, in case p1 or p2 has
        # been replaced. To save time, skip this in a match between two bots
        # if `self.watchers` is empty: play_match() has already given them the
        # rules, and no watcher can replace a bot between rounds.
        if self.match is None or self.match.has_a_person or self.watchers:
            self._prepare_players()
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
        for watcher in self.watchers:
            watcher(self, round_)
        self.p1.learn(move1, move2)
        self.p2.learn(move2, move1)
        return round_

    def play_game(self, rounds: int | None = None, best_of: int | None = None,
                  lead: int | None = None) -> None:
        """Play a match, and announce its result.

        Give at most one argument. Only rounds played from now on count
        towards it:

            rounds=5    end after 5 rounds
            best_of=5   end when a player has 3 wins (draws don't count)
            lead=2      end when a player is 2 wins ahead

        With no argument, the match goes on until a person quits. If both
        players are bots, it lasts three rounds.
        """
        ending = Ending(rounds, best_of, lead)
        self.play_match(Match(self, ending, has_a_person(self)))

    def play_match(self, match: Match) -> None:
        """Play rounds until `match` is over, or a person quits."""
        give_rulebook(self.rulebook, self.p1, self.p2)
        self.match = match
        try:
            while not match.is_over():
                self.play_round()
        except Quit:
            self.console.announce_quit(match)
        except KeyboardInterrupt:
            # Count the wins again, because Ctrl-C may have come after a round
            # was recorded but before its point was added.
            self.wins = count_wins(self.rounds)
            self.console.say("")
            self._finish(match)
            raise
        finally:
            self.match = None
        self._finish(match)

    def show_round(self, round_: Round) -> None:
        """Show the commentary on a round that has just been recorded."""
        if self.console.shows_rounds:
            self.console.announce_round(round_, self.match)

    def summary(self, seat: int = 1) -> Summary:
        """Return p1's totals so far, or p2's totals if `seat` is 2."""
        return summarize(self.rounds, seat)

    def print_summary(self, seat: int = 1) -> None:
        """Show the summary, even in a game that is otherwise silent."""
        self.console.print_summary(seat)

    def _prepare_players(self) -> None:
        """Give the players this game's rules and prompts.

        Since the last round, a player may have been replaced, or may have
        played in another game.
        """
        give_rulebook(self.rulebook, self.p1, self.p2)
        self.console.prepare_prompts()

    def _finish(self, match: Match) -> None:
        self.winner = match.winner()
        self.console.announce_result(match)
