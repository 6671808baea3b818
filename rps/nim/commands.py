"""What a person can ask of a game of Nim at its prompt."""

from typing import TYPE_CHECKING

from rps.console.prompt import Command, Person, Prompt
from rps.nim.board import as_typed
from rps.nim.lessons import hint, position, turns
from rps.nim.players import PerfectPlayer, Player, RandomPlayer
from rps.nim.rules import after
from rps.support.text import does

if TYPE_CHECKING:
    from rps.nim.game import Game

# These remember nothing. Any other bot might, and cannot be told to forget.
FORGIVING = (Player, RandomPlayer, PerfectPlayer)


class Undo(Exception):
    """A person wants their last move, and the reply to it, taken back."""


def prompts_for(game: "Game") -> dict[int, Prompt]:
    """Return a prompt for each seat that has a person in it."""
    answer = game.commentator.answer
    prompts = {seat: Prompt(seat, game.commentator.names[seat])
               for seat, player in ((1, game.p1), (2, game.p2))
               if isinstance(player, Person)}
    for prompt in prompts.values():
        prompt.commands["hint"] = Command(
            "a winning move, and why it wins", lambda: answer(hint(game.rows)))
        prompt.commands["history"] = Command(
            "every move so far", lambda: answer(_history(game)))
        prompt.commands["undo"] = Command(
            "take back your last move", lambda: _undo(game))
    return prompts


def _history(game: "Game") -> str:
    names = game.commentator.names
    return "\n".join(
        f"{number:>3}  {does(names[seat], 'play')} {as_typed(rows, move)}, "
        f"leaving {position(after(rows, move))}"
        for number, seat, rows, move in turns(game.opening, game.moves)
    ) or "No moves have been made yet."


def _undo(game: "Game") -> None:
    if type(game.p1) not in FORGIVING and type(game.p2) not in FORGIVING:
        game.commentator.answer("undo works only against a built-in program.")
    elif len(game.moves) < 2:
        game.commentator.answer("You have no move to take back.")
    else:
        raise Undo
