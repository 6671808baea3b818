"""What a game of Nim says, and what a person can ask of it."""

from typing import TYPE_CHECKING

from rps.console.commentary import Voice
from rps.console.prompt import Command, Person, Prompt
from rps.console.text import does
from rps.nim.board import draw, hint, row_name
from rps.nim.rules import Move, Rows

if TYPE_CHECKING:
    from rps.nim.game import Game


class Commentator(Voice):
    """Follows a game of Nim."""

    def show_board(self, rows: Rows) -> None:
        if self.output is not None:  # drawing is most of a turn's work
            self.say(f"\n{draw(rows)}")

    def announce_move(self, seat: int, rows: Rows, move: Move) -> None:
        self.say(f"{does(self.names[seat], 'take')} {move.count} from "
                 f"{row_name(rows, move.row)}.")

    def announce_result(self, winner: int | None) -> None:
        if winner is None:
            self.say("The game is left unfinished.")
            return
        loser = 2 if winner == 1 else 1
        self.say(f"{self.names[loser]} took the last tally.")
        self.announce_winner(winner)


def prompts_for(game: "Game") -> dict[int, Prompt]:
    """Return a prompt for each seat that has a person in it."""
    prompts = {seat: Prompt(seat, game.commentator.names[seat])
               for seat, player in ((1, game.p1), (2, game.p2))
               if isinstance(player, Person)}
    for prompt in prompts.values():
        prompt.commands["hint"] = Command(
            "a winning move, and why it wins",
            lambda: game.commentator.answer(hint(game.rows)))
    return prompts
