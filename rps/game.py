"""Game: asks two players for moves, judges them and keeps the record."""

from collections.abc import Callable
from itertools import count
from typing import Protocol

from rps.prompt import Person, Quit, offer, seat_person
from rps.rules import MOVES, ROUNDS, Round, reason
from rps.seats import check_players, does, name_players, scored, seed_players
from rps.summary import Summary, history, summarize
from rps.text import brief

__all__ = ["Game"]

DEFAULT_ROUNDS = 3
# Two programs may never settle a best-of or a lead. They stop after this many
# rounds, or after ten times their goal if that is more.
STALEMATE_ROUNDS = 10_000


class AnyPlayer(Protocol):
    """A game needs only these two methods, whatever the base class."""

    def move(self) -> str: ...

    def learn(self, my_move: str, their_move: str, /) -> object: ...


class Game:
    """A game between players `p1` and `p2`.

    The same `seed` gives the same game. `output` is called with each piece
    of commentary; None is silent. `rounds` is the record of every Round.

    >>> from rps import CyclePlayer, RockPlayer
    >>> game = Game(CyclePlayer(), RockPlayer(), output=None)
    >>> game.play_round()
    Round(move1='rock', move2='rock', winner=None)
    >>> game.play_game(lead=1)
    >>> game
    <Game: CyclePlayer 1, RockPlayer 0, rounds played: 2>
    """

    def __init__(self, p1: AnyPlayer, p2: AnyPlayer, *,
                 seed: int | None = None,
                 output: Callable[[str], object] | None = print) -> None:
        check_players(p1, p2, "move", "learn")
        seed_players(p1, p2, seed)
        self.p1, self.p2 = p1, p2
        self.rounds: list[Round] = []
        self._wins: dict[int | None, int] = {1: 0, 2: 0, None: 0}
        self._start = (0, 0)  # the score when the present match began
        self._names = name_players(p1, p2)
        self._output = output
        self._people = {seat: player for seat, player in ((1, p1), (2, p2))
                        if isinstance(player, Person)}
        for seat, person in self._people.items():
            self._welcome(person, seat)

    def __repr__(self) -> str:
        return (f"<Game: {self._tally(*self.score)}, "
                f"rounds played: {len(self.rounds)}>")

    @property
    def score(self) -> tuple[int, int]:
        """The rounds won by p1, and by p2."""
        return self._wins[1], self._wins[2]

    def play_round(self) -> Round:
        """Play one round, and return it."""
        move1 = self.p1.move()
        move2 = self.p2.move()
        try:
            round_ = ROUNDS[move1][move2]
        except (KeyError, TypeError):  # only legal moves are in the table
            raise self._not_a_move(move1, move2) from None
        self.rounds.append(round_)
        self._wins[round_.winner] += 1
        if self._output is not None:
            self._announce_round(round_)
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
        check_ending(rounds, best_of, lead)
        if rounds or best_of or lead:
            self._start = self.score
        try:
            self._play_match(rounds, best_of, lead)
        except Quit as leaving:
            seat = 1 if leaving.person is self._people.get(1) else 2
            self._say(str(summarize(self.rounds, seat)))
            self._announce_result()
        except KeyboardInterrupt:
            self._say("")
            self._announce_result()
            raise
        else:
            self._announce_result()
        finally:
            self._start = (0, 0)

    def summary(self) -> Summary:
        """Return the totals so far, as p1 sees them."""
        return summarize(self.rounds, 1)

    def print_summary(self) -> None:
        """Show the summary, even in a game that is otherwise silent."""
        self._show(str(self.summary()))

    def _welcome(self, person: Person, seat: int) -> None:
        seat_person(person, self._names[seat - 1], len(self._people) == 2)
        offer(person, "summary", "your wins, losses, draws and best streak",
              lambda: self._show(str(summarize(self.rounds, seat))))
        offer(person, "history", "every round so far",
              lambda: self._show(history(self.rounds, seat)))

    def _play_match(self, rounds: int | None, best_of: int | None,
                    lead: int | None) -> None:
        if best_of:
            self._play_until(most_wins, best_of // 2 + 1)
        elif lead:
            self._play_until(margin, lead)
        elif self._people and not rounds:
            while True:
                self.play_round()
        else:
            for _ in range(rounds or DEFAULT_ROUNDS):
                self.play_round()

    def _play_until(self, progress: Callable[[int, int], int],
                    goal: int) -> None:
        """Play until progress(p1's new wins, p2's) reaches `goal`."""
        limit = max(STALEMATE_ROUNDS, 10 * goal)
        for played in count(1):
            self.play_round()
            if progress(*self._match_score()) >= goal:
                return
            if played == limit and not self._people:
                self._say(f"Stopped at the limit of {limit:,} rounds: these "
                          "players may never settle it.")
                return

    def _match_score(self) -> tuple[int, int]:
        return self._wins[1] - self._start[0], self._wins[2] - self._start[1]

    def _not_a_move(self, move1: object, move2: object) -> ValueError:
        first_is_legal = isinstance(move1, str) and move1 in MOVES
        seat, value = (2, move2) if first_is_legal else (1, move1)
        return ValueError(
            f"{self._names[seat - 1]} played {brief(value)} in round "
            f"{len(self.rounds) + 1}, but move() must return one of {MOVES}")

    def _announce_round(self, round_: Round) -> None:
        one, two = self._names
        verdict = (does(self._names[round_.winner - 1], "win")
                   if round_.winner else "Draw")
        self._say(f"Round {len(self.rounds)}: {does(one, 'play')} "
                  f"{round_.move1}, {does(two, 'play')} {round_.move2}.")
        self._say(f"  {verdict}: {reason(round_)}.  "
                  f"Score: {self._tally(*self._match_score())}")

    def _announce_result(self) -> None:
        one, two = self._match_score()
        if self._start != (0, 0):
            self._say(f"With the earlier rounds: {self._tally(*self.score)}")
        self._say(f"Final score: {self._tally(one, two)}")
        winner = self._names[0 if one > two else 1]
        self._say("The game is a tie." if one == two
                  else f"{does(winner, 'win')} the game!")

    def _tally(self, one: int, two: int) -> str:
        return f"{scored(self._names[0], one)}, {scored(self._names[1], two)}"

    def _say(self, commentary: str) -> None:
        if self._output is not None:
            self._output(commentary)

    def _show(self, answer: str) -> None:
        (self._output or print)(answer)


def most_wins(one: int, two: int) -> int:
    """Measure how far a best-of has come."""
    return max(one, two)


def margin(one: int, two: int) -> int:
    """Measure how far a match for a lead has come."""
    return abs(one - two)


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
