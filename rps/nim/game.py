"""Game: lets two players take turns, and keeps the record."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import reduce
from typing import Protocol

from rps.console.prompt import Quit, hand_out
from rps.nim.commands import Undo, prompts_for
from rps.nim.commentary import Commentator
from rps.nim.rules import OPENING, Move, Rows, after, check_move, check_opening
from rps.seats import check_players, name_players, seed_players
from rps.support.text import brief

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
        self.rows = self.opening = check_opening(rows)
        self.moves: list[Move] = []
        self.commentator = Commentator(name_players(p1, p2), output)
        self.prompts = prompts_for(self)  # by seat, for each person

    def __repr__(self) -> str:
        name = self.commentator.names[self._turn]
        state = "won" if self.winner else "to move"
        return f"<Game: rows {self.rows}, {name} {state}>"

    @property
    def winner(self) -> int | None:
        """1 or 2 once the last tally is taken, and None until then."""
        return None if any(self.rows) else self._turn

    def play_turn(self) -> Move:
        """Let the next player move, and return the move."""
        if self.winner:
            raise ValueError("the game is over: make a new Game to play again")
        seat = self._turn
        while True:
            self.commentator.show_board(self.rows)
            try:
                move = self._ask(self.p1 if seat == 1 else self.p2, seat)
                break
            except Undo:
                self._take_back()
        self.moves.append(move)
        self.rows = after(self.rows, move)
        self.commentator.announce_move(seat, self.rows, move)
        return move

    def play_game(self) -> None:
        """Play until the last tally is taken, or a person quits."""
        try:
            with suppress(Quit):
                while not self.winner:
                    self.play_turn()
        except KeyboardInterrupt:
            self.commentator.say("")
            self.commentator.announce_result(self)
            raise
        self.commentator.announce_result(self)

    @property
    def _turn(self) -> int:
        return len(self.moves) % 2 + 1

    def _take_back(self) -> None:
        """Undo a move of each player's, so the turn stays where it is."""
        del self.moves[-2:]
        self.rows = reduce(after, self.moves, self.opening)
        self.commentator.say("Your move and the reply are taken back.")

    def _ask(self, player: AnyPlayer, seat: int) -> Move:
        hand_out(self.prompts, self.p1, self.p2)
        answer = player.move(self.rows)
        try:
            return check_move(self.rows, answer)
        except ValueError as why:
            raise ValueError(
                f"{self.commentator.names[seat]} played {brief(answer)} at "
                f"{self.rows}, but {why}") from None
