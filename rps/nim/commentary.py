"""Nim's commentary, and the commands that a person can type at its prompt."""

from collections.abc import Mapping
from typing import Protocol

from rps.console.commentary import BaseConsole
from rps.console.prompt import (
    DEFAULT_OPTIONS,
    ConsoleOptions,
    Prompt,
    UsesKeyboard,
    seats_of_people,
)
from rps.console.screen import Output
from rps.nim.board import as_typed, draw, row_name
from rps.nim.lessons import format_position, hint, post_mortem, turns
from rps.nim.rules import Move, Rows, after
from rps.seats import name_players
from rps.summary import OTHER_SEAT
from rps.support.text import counted, does


class NimGameView(Protocol):
    """The attributes of a Nim Game that NimConsole and NimPrompt need."""

    opening: Rows
    rows: Rows
    moves: list[Move]

    @property
    def p1(self) -> object: ...

    @property
    def p2(self) -> object: ...

    def allows_undo(self) -> bool: ...


class Undo(Exception):
    """Raised to undo a person's last move, and the opponent's reply."""


class NimPrompt(Prompt):
    """The prompt for the person who plays in `seat` (1 or 2) of `game`."""

    commands: Mapping[str, str] = {"summary": "how the game stands",
                                   "hint": "a winning move, and why it wins",
                                   "history": "every move so far",
                                   "undo": "take back your last move"}

    def __init__(self, game: NimGameView, seat: int, output: Output,
                 options: ConsoleOptions) -> None:
        super().__init__(output, options)
        self._game, self._seat = game, seat

    def name(self) -> str:
        return name_players(self._game.p1, self._game.p2)[self._seat]

    def rules(self) -> str:
        return ("Take any number of tallies from one row. Whoever takes the "
                "last tally loses.")

    def summary(self) -> str:
        moves, rows = self._game.moves, self._game.rows
        return (f"After {counted(len(moves), 'move')}, the rows are "
                f"{format_position(rows)}: "
                f"{counted(sum(rows), 'tally', 'tallies')} left. It is your "
                "turn.")

    def hint(self) -> str:
        return hint(self._game.rows)

    def history(self) -> str:
        game = self._game
        names = name_players(game.p1, game.p2)
        return "\n".join(
            f"{number:>3}  {does(names[seat], 'play')} "
            f"{as_typed(rows, move)}, "
            f"leaving {format_position(after(rows, move))}"
            for number, seat, rows, move in turns(game.opening, game.moves)
        ) or "No moves have been made yet."

    def undo(self) -> str:
        if not self._game.allows_undo():
            return "undo works only against a built-in program."
        if len(self._game.moves) < 2:
            return "You have no move to take back."
        raise Undo


class NimConsole(BaseConsole):
    """Shows a game of Nim, and provides the prompts for human players."""

    _game: NimGameView

    def __init__(self, game: NimGameView, output: Output = print,
                 options: ConsoleOptions = DEFAULT_OPTIONS) -> None:
        super().__init__(game, output, options)
        self.prompts = {seat: NimPrompt(game, seat, output, options)
                        for seat in (1, 2)}

    def prepare_prompt(self, player: object, seat: int) -> None:
        """Give this game's prompt to `player`, if it is a human player.

        The prompt is set before every move, because the same player object may
        also be playing in other games.
        """
        if isinstance(player, UsesKeyboard):
            player.move_prompt = self.prompts[seat]

    def show_board(self, rows: Rows) -> None:
        # Don't draw the board in a silent game: drawing is the slowest part of
        # a turn.
        if self._output is not None:
            self.say(f"\n{draw(rows)}")

    def announce_move(self, seat: int, move: Move) -> None:
        if self._output is not None:
            self.say(f"{does(self.names[seat], 'take')} {move.count} from "
                     f"{row_name(self._game.opening, move.row)}.")

    def announce_result(self, winner: int | None) -> None:
        if self._output is None:
            return
        if winner is None:
            self.say("The game is left unfinished.")
            return
        loser = OTHER_SEAT[winner]
        self.say(f"{self.names[loser]} took the last tally.")
        self.announce_winner(winner)
        if loser in seats_of_people(self._game):
            self.say(post_mortem(self._game.opening, self._game.moves, loser))
