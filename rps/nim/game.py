"""Game: lets two players take turns, and keeps the record."""

from collections.abc import Callable, Iterable
from typing import Protocol

from rps.nim.board import draw, hint, row_name
from rps.nim.rules import OPENING, Move, Rows, after, check_move, check_opening
from rps.prompt import Person, Quit, offer, seat_person
from rps.seats import check_players, does, name_players, seed_players
from rps.text import brief

__all__ = ["Game"]


class AnyPlayer(Protocol):
    """A game needs only this method, whatever the base class."""

    def move(self, rows: Rows, /) -> object: ...


class Game:
    """A game of Nim from the position `rows`, in which `p1` moves first.

    The same `seed` gives the same game. `output` is called with each piece
    of commentary; None is silent. `moves` is the record of every Move.

    >>> from rps.nim import PerfectPlayer, Player
    >>> game = Game(PerfectPlayer(), Player(), output=None)
    >>> game.play_turn()
    Move(row=0, count=1)
    >>> game
    <Game: rows (2, 5, 7), Player to move>
    """

    def __init__(self, p1: AnyPlayer, p2: AnyPlayer,
                 rows: Iterable[int] = OPENING, *, seed: int | None = None,
                 output: Callable[[str], object] | None = print) -> None:
        check_players(p1, p2, "move")
        seed_players(p1, p2, seed)
        self.p1, self.p2 = p1, p2
        self.rows = check_opening(rows)
        self.moves: list[Move] = []
        self._names = name_players(p1, p2)
        self._output = output
        for player, name in zip((p1, p2), self._names):
            if isinstance(player, Person):
                seat_person(player, name)
                offer(player, "hint", "a winning move, and why it wins",
                      lambda: (output or print)(hint(self.rows)))

    def __repr__(self) -> str:
        state = "won" if self.winner else "to move"
        return f"<Game: rows {self.rows}, {self._names[self._turn]} {state}>"

    @property
    def winner(self) -> int | None:
        """1 or 2 once the last tally is taken, and None until then."""
        return None if any(self.rows) else self._turn + 1

    def play_turn(self) -> Move:
        """Let the next player move, and return the move."""
        if self.winner:
            raise ValueError("the game is over: make a new Game to play again")
        rows, name = self.rows, self._names[self._turn]
        if self._output is not None:
            self._output(f"\n{draw(rows)}")
        answer = (self.p1, self.p2)[self._turn].move(rows)
        try:
            move = check_move(rows, answer)
        except ValueError as why:
            raise ValueError(f"{name} played {brief(answer)} at {rows}, but "
                             f"{why}") from None
        self.moves.append(move)
        self.rows = after(rows, move)
        if self._output is not None:
            self._output(f"{does(name, 'take')} {move.count} from "
                         f"{row_name(rows, move.row)}.")
        return move

    def play_game(self) -> None:
        """Play until the last tally is taken, or a person quits."""
        try:
            while not self.winner:
                self.play_turn()
        except Quit:
            pass
        except KeyboardInterrupt:
            self._announce_result("\n")
            raise
        self._announce_result()

    @property
    def _turn(self) -> int:
        return len(self.moves) % 2

    def _announce_result(self, lead_in: str = "") -> None:
        if self._output is None:
            return
        if self.winner:
            self._output(f"{self._names[1 - self._turn]} took the last tally.")
            self._output(f"{does(self._names[self._turn], 'win')} the game!")
        else:
            self._output(f"{lead_in}The game is left unfinished.")
