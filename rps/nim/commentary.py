"""What a game of Nim says, and what a person can ask of it."""

from collections.abc import Mapping
from functools import reduce

from rps.console.commentary import BaseConsole
from rps.console.prompt import Prompt
from rps.console.screen import Output
from rps.nim.board import as_typed, draw, row_name
from rps.nim.lessons import hint, position, post_mortem, turns
from rps.nim.rules import Move, Rows, after
from rps.summary import OTHER_SEAT
from rps.support.text import counted, does


class Undo(Exception):
    """A person wants their last move, and the reply to it, taken back."""


class NimPrompt(Prompt):
    """The prompt of the person in `seat`."""

    rules = ("Take any number of tallies from one row. Whoever takes the "
             "last tally loses.")
    commands: Mapping[str, str] = {"summary": "how the game stands",
                                   "hint": "a winning move, and why it wins",
                                   "history": "every move so far",
                                   "undo": "take back your last move"}

    def __init__(self, seat: int, console: "Console") -> None:
        super().__init__(console.names[seat], console.output)
        self._console = console

    def summary(self) -> str:
        moves = self._console.moves
        rows = reduce(after, moves, self._console.opening)
        return (f"After {counted(len(moves), 'move')}, the rows are "
                f"{position(rows)}: {counted(sum(rows), 'tally', 'tallies')} "
                "left. It is your turn.")

    def hint(self) -> str:
        return hint(reduce(after, self._console.moves, self._console.opening))

    def history(self) -> str:
        console = self._console
        return "\n".join(
            f"{number:>3}  {does(console.names[seat], 'play')} "
            f"{as_typed(rows, move)}, leaving {position(after(rows, move))}"
            for number, seat, rows, move in turns(console.opening,
                                                  console.moves)
        ) or "No moves have been made yet."

    def undo(self) -> str:
        if not self._console.allows_undo:
            return "undo works only against a built-in program."
        if len(self._console.moves) < 2:
            return "You have no move to take back."
        raise Undo


class Console(BaseConsole):
    """Speaks for a game of `moves`, with people in the seats `people`."""

    allows_undo = False

    def __init__(self, names: dict[int, str], people: list[int], opening: Rows,
                 moves: list[Move], output: Output | bool) -> None:
        super().__init__(names, output)
        self.opening, self.moves = opening, moves
        self.prompts = {seat: NimPrompt(seat, self) for seat in people}

    def show_board(self, rows: Rows) -> None:
        if self.output is not None:  # drawing is most of a turn's work
            self.say(f"\n{draw(rows)}")

    def announce_move(self, seat: int, move: Move) -> None:
        if self.output is not None:
            self.say(f"{does(self.names[seat], 'take')} {move.count} from "
                     f"{row_name(self.opening, move.row)}.")

    def announce_result(self, winner: int | None) -> None:
        if winner is None:
            self.say("The game is left unfinished.")
            return
        loser = OTHER_SEAT[winner]
        self.say(f"{self.names[loser]} took the last tally.")
        self.announce_winner(winner)
        if loser in self.prompts:
            self.say(post_mortem(self.opening, self.moves, loser))
