"""Game: lets two Nim players take turns, and records their moves."""

from collections.abc import Iterable
from functools import reduce
from typing import Protocol

from rps.console.prompt import Quit
from rps.console.screen import Output
from rps.nim.commentary import NimConsole, Undo
from rps.nim.players import PerfectPlayer, Player, RandomPlayer
from rps.nim.rules import OPENING, Move, Rows, after, check_move, check_opening
from rps.seats import check_players, seed_players
from rps.support.text import brief

__all__ = ["Game"]

# Undo is allowed only against these players, which keep no memory of the game.
# Any other bot might still remember a move after it was taken back.
MEMORYLESS_PLAYERS = (Player, RandomPlayer, PerfectPlayer)


class AnyNimPlayer(Protocol):
    """Any object with this move() method can play, whatever its class."""

    def move(self, rows: Rows, /) -> object: ...


class Game:
    """A game of Nim from the position `rows`, in which `p1` moves first.

    * The same `seed` gives the same game.
    * `output` is called with each piece of commentary. Pass None for silence.

    The `moves` attribute lists every Move played so far.

    >>> from rps.nim import PerfectPlayer, Player
    >>> game = Game(PerfectPlayer(), Player(), output=None)
    >>> game.play_turn()
    Move(row=0, count=1)
    >>> game
    <Game: rows (2, 5, 7), Player to move>
    """

    def __init__(self, p1: AnyNimPlayer, p2: AnyNimPlayer,
                 rows: Iterable[int] = OPENING, *, seed: int | None = None,
                 output: Output = print) -> None:
        check_players(p1, p2, "move")
        seed_players(p1, p2, seed)
        self.p1, self.p2 = p1, p2
        self.rows = self.opening = check_opening(rows)
        self.moves: list[Move] = []
        self.console = NimConsole(self, output)

    def __repr__(self) -> str:
        name = self.console.names[self._seat_to_move]
        state = "won" if self.winner else "to move"
        return f"<Game: rows {self.rows}, {name} {state}>"

    @property
    def winner(self) -> int | None:
        """The winning player, 1 or 2, or None until the game is over."""
        return None if any(self.rows) else self._seat_to_move

    def allows_undo(self) -> bool:
        """Return True if a person may take back a move in this game."""
        return (type(self.p1) in MEMORYLESS_PLAYERS
                or type(self.p2) in MEMORYLESS_PLAYERS)

    def play_turn(self) -> Move:
        """Let the next player move, and return the move."""
        if self.winner:
            raise ValueError("the game is over: make a new Game to play again")
        seat = self._seat_to_move
        while True:
            self.console.show_board(self.rows)
            player = self.p1 if seat == 1 else self.p2
            try:
                move = self._ask_for_move(player, seat)
                break
            except Undo:
                self._take_back()
        self.moves.append(move)
        self.rows = after(self.rows, move)
        self.console.announce_move(seat, move)
        return move

    def play_game(self) -> None:
        """Play until the last tally is taken, or a person quits."""
        try:
            while not self.winner:
                self.play_turn()
        except Quit:
            pass  # announce_result() below reports an unfinished game.
        except KeyboardInterrupt:
            self.console.say("")
            self.console.announce_result(self.winner)
            raise
        self.console.announce_result(self.winner)

    @property
    def _seat_to_move(self) -> int:
        return len(self.moves) % 2 + 1

    def _take_back(self) -> None:
        """Undo both players' last moves, so the same player is to move."""
        del self.moves[-2:]
        self.rows = reduce(after, self.moves, self.opening)
        self.console.say("Your move and the reply are taken back.")

    def _ask_for_move(self, player: AnyNimPlayer, seat: int) -> Move:
        """Return the player's move, or raise ValueError if it is illegal."""
        self.console.prepare_prompt(player, seat)
        answer = player.move(self.rows)
        try:
            return check_move(self.rows, answer)
        except ValueError as why:
            raise ValueError(
                f"{self.console.names[seat]} played {brief(answer)} at "
                f"{self.rows}, but {why}") from None
