"""What a game of Nim says."""

from typing import TYPE_CHECKING

from rps.console.commentary import Voice
from rps.nim.board import draw, row_name
from rps.nim.lessons import post_mortem
from rps.nim.rules import Move, Rows
from rps.summary import OTHER_SEAT
from rps.support.text import does

if TYPE_CHECKING:
    from rps.nim.game import Game


class Commentator(Voice):
    """Follows a game of Nim."""

    def show_board(self, rows: Rows) -> None:
        if self.output is not None:  # drawing is most of a turn's work
            self.say(f"\n{draw(rows)}")

    def announce_move(self, seat: int, rows: Rows, move: Move) -> None:
        if self.output is not None:
            self.say(f"{does(self.names[seat], 'take')} {move.count} from "
                     f"{row_name(rows, move.row)}.")

    def announce_result(self, game: "Game") -> None:
        winner = game.winner
        if winner is None:
            self.say("The game is left unfinished.")
            return
        loser = OTHER_SEAT[winner]
        self.say(f"{self.names[loser]} took the last tally.")
        self.announce_winner(winner)
        if loser in game.prompts:
            self.say(post_mortem(game.opening, game.moves, loser))
