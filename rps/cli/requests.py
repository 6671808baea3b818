"""Going from one typed game to whatever is asked for at its prompt."""

import sys
from argparse import Namespace
from collections.abc import Callable
from typing import Any

from rps.catalogue import GameType
from rps.cli import opponents
from rps.console.prompt import elsewhere, seats_of_people
from rps.console.screen import show
from rps.match import Ending
from rps.support.advice import rps_command

# Plays one game to an ending. It is also told whether this is the first game,
# and whether there is a match that `again` could repeat.
Play = Callable[[Ending, bool, bool], Any]


def play_on(play: Play, game_type: GameType, options: Namespace,
            ending: Ending) -> None:
    """Play a game, and then each thing that its prompt is asked for."""
    other_side = opponents.other_side(options)
    is_on_a_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    last_match, is_first = None, True
    while True:
        if ending.is_set() or not game_type.moves:  # Nim always has an end
            last_match = getattr(options, other_side), ending
        game = play(ending, is_first, last_match is not None)
        command, _, argument = game.console.request().partition(" ")
        if command == "opponent":
            setattr(options, other_side, argument)
        elif command == "best":
            ending = Ending(best_of=int(argument.removeprefix("of ")))
        elif command == "again" and last_match:
            opponent, ending = last_match
            setattr(options, other_side, opponent)
        elif command in ("puzzle", "campaign"):
            print()
            if not (_play_to_the_end(command) and is_on_a_terminal):
                return
            ending = Ending()
        elif command or is_first or not (is_on_a_terminal and ending.is_set()):
            break
        else:  # a match that was started at the prompt returns to it
            ending = Ending()
        if options.seed is not None:  # the same seed would repeat the moves
            options.seed = f"after {options.seed}"
        is_first = False
        print()
    _suggest_more(game, game_type, options)


def _play_to_the_end(command: str) -> bool:
    """Play the puzzle or the campaign. Return False if the person quits."""
    from rps.cli import campaign, puzzle  # slow to load

    return puzzle.run([]) if command == "puzzle" else campaign.run([])


def _suggest_more(game: Any, game_type: GameType, options: Namespace) -> None:
    people, is_watched = seats_of_people(game), sys.stdout.isatty()
    harder = opponents.harder_opponent(game_type, options)
    if harder and game.winner in people and is_watched:
        show(f"Next, try {harder}, which "
             f"{game_type.players[harder].description}:\n  "
             + rps_command(*game_type.words,
                           f"--{opponents.other_side(options)}", harder))
    if people and (is_watched or game.console.request() == "quit"):
        show(elsewhere())
