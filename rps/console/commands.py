"""What a person can ask of a Game at its prompt."""

from importlib import import_module
from typing import TYPE_CHECKING

from rps.console.prompt import Command, Person, Prompt
from rps.console.screen import columns
from rps.console.why import Why
from rps.rules import Round
from rps.summary import result

if TYPE_CHECKING:
    from rps.game import Game


def prompts_for(game: "Game") -> dict[int, Prompt]:
    """Return a prompt for each seat that has a person in it."""
    seats = [seat for seat, player in ((1, game.p1), (2, game.p2))
             if isinstance(player, Person)]
    return {seat: _prompt(game, seat, secret=len(seats) == 2)
            for seat in seats}


def history(rounds: list[Round], seat: int) -> str:
    """List each round's moves and result for the player in `seat`."""
    if not rounds:
        return "No rounds have been played yet."
    lines = ["Round  You       Opponent  Result"]
    for number, round_ in enumerate(rounds, start=1):
        mine, theirs = round_.move1, round_.move2
        if seat == 2:
            mine, theirs = theirs, mine
        lines.append(
            f"{number:>5}  {mine:<10}{theirs:<10}{result(round_, seat)}")
    return "\n".join(lines)


def _prompt(game: "Game", seat: int, secret: bool) -> Prompt:
    answer = game.commentator.answer
    prompt = Prompt(seat, game.commentator.names[seat], secret)
    prompt.commands["summary"] = Command(
        "your wins, losses, draws and best streak",
        lambda: answer(game.commentator.summary(game, seat)))
    prompt.commands["history"] = Command(
        "every round so far", lambda: answer(history(game.rounds, seat)))
    prompt.commands["habits"] = Command(
        "how you are predictable", lambda: answer(_habits(game, seat)))
    why = Why(game, seat)
    prompt.commands["why"] = Command("your opponent's last move, explained",
                                     why)
    prompt.preparations.append(why.take_note)
    return prompt


def _habits(game: "Game", seat: int) -> str:
    # Named as text, like the table of games: a game starts sooner, and plays
    # without that wing.
    describe_habits = import_module("rps.stats.habits").describe_habits
    return str(describe_habits(game.rounds, seat, game.rulebook.moves,
                               columns()))
