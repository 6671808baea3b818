"""Game: asks two players for moves, judges them and keeps the record."""

from collections.abc import Callable

from rps.console.commentary import Console
from rps.console.prompt import Quit, seats_of_people
from rps.endings import Ending
from rps.rules import CLASSIC, Round, Rulebook
from rps.seats import (
    AnyPlayer,
    advice_on,
    check_players,
    give_rulebook,
    name_players,
    seed_players,
)
from rps.summary import Summary, summarize
from rps.support.text import brief

__all__ = ["Game"]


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
                 seed: int | None = None,
                 output: Callable[[str], object] | bool | None = print,
                 rulebook: Rulebook | None = None) -> None:
        check_players(p1, p2, "move", "learn")
        seed_players(p1, p2, seed)
        self.p1 = p1
        self.p2 = p2
        if rulebook is not None:
            self.rulebook = rulebook
        self._share_rulebook()
        self.rounds: list[Round] = []
        self.winner: int | None = None  # 1 or 2, once play_game() has ended
        self._wins = {1: 0, 2: 0, None: 0}  # None counts the draws
        self._match_start = (0, 0)  # the score when this match began
        # In a resumed game, the part of the score that no match may claim.
        self.earlier_score = (0, 0)
        # The console does all the printing, and all the asking.
        self.console = Console(name_players(p1, p2), seats_of_people(p1, p2),
                               self.rulebook, self.rounds, output)
        self.watchers: list[Callable[[Game, Round], object]] = []
        if self.console.output is not None:
            self.watchers.append(Game.announce_round)

    def __repr__(self) -> str:
        return (f"<Game: {self.console.tally(self.score)}, "
                f"rounds played: {len(self.rounds)}>")

    @property
    def score(self) -> tuple[int, int]:
        """The rounds won by p1, and by p2."""
        return self._wins[1], self._wins[2]

    def play_round(self) -> Round:
        """Play one round, and return it."""
        if self.console.prompts:
            self.console.prepare_prompts(self.p1, self.p2)
        move1 = self.p1.move()
        move2 = self.p2.move()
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
        self._share_rulebook()  # they may have been in another game since
        has_a_person = bool(self.console.prompts)
        ending = Ending(rounds, best_of, lead, has_a_person)
        self._match_start = self.score if ending.is_set else self.earlier_score
        played = 0
        try:
            while not ending.is_reached(played, self._match_score()):
                self.play_round()
                played += 1
        except Quit:
            self.console.announce_quit(is_early=ending.is_set)
        except KeyboardInterrupt:  # Ctrl-C
            self.console.say("")
            self._end_match(ending)
            raise
        self._end_match(ending)

    def add_round(self, round_: Round) -> None:
        """Add a round to the record and the score."""
        self.rounds.append(round_)
        self._wins[round_.winner] += 1

    def summary(self, seat: int = 1) -> Summary:
        """Return the totals so far, as p1 sees them, or with seat 2 as p2."""
        return summarize(self.rounds, seat)

    def print_summary(self, seat: int = 1) -> None:
        """Show the summary, even in a game that is otherwise silent."""
        self.console.print_summary(seat)

    def announce_round(self, round_: Round) -> None:
        """Say how a round went. This is the first of the watchers."""
        self.console.announce_round(round_, self._match_score(), self.score)

    def _share_rulebook(self) -> None:
        if not isinstance(self.rulebook, Rulebook):
            raise TypeError("write rulebook=Rulebook({...})")
        give_rulebook(self.p1, self.rulebook)
        give_rulebook(self.p2, self.rulebook)

    def _match_score(self) -> tuple[int, int]:
        start1, start2 = self._match_start
        return self._wins[1] - start1, self._wins[2] - start2

    def _end_match(self, ending: Ending) -> None:
        one, two = self._match_score()
        self._match_start = (0, 0)
        if one == two:
            self.winner = None
        else:
            self.winner = 1 if one > two else 2
        self.console.announce_result(self.winner, (one, two), self.score,
                                     ending.stalemate)

    def _not_a_move(self, move1: object, move2: object) -> ValueError:
        moves = self.rulebook.moves
        if isinstance(move1, str) and move1 in moves:
            name, move = self.console.names[2], move2
        else:
            name, move = self.console.names[1], move1
        return ValueError(
            f"{name} played {brief(move)} in round {len(self.rounds) + 1}, "
            f"but {advice_on(move, moves)}")
