"""Starts the next game when the user asks for one at the move prompt.

The requests are `opponent NAME`, `best of N`, `again`, `puzzle` and
`campaign`.
"""

import sys
from argparse import Namespace
from collections.abc import Callable
from typing import Any

from rps.catalogue import GameType
from rps.cli import opponents
from rps.console.prompt import other_modes_hint, seats_of_people
from rps.console.screen import show
from rps.match import Ending
from rps.support.advice import rps_command

# A function that plays one game and returns the game. Its arguments are:
#   ending       the condition that ends the game, such as best of 3
#   is_first     True for the first game
#   can_repeat   True if there is a match for the `again` command to repeat
PlayGame = Callable[[Ending, bool, bool], Any]


def run_game_loop(play: PlayGame, game_type: GameType, options: Namespace,
                  ending: Ending) -> None:
    """Play a game, and then any further games that the user asks for."""
    opponent_option = opponents.opponent_option(options)
    is_on_a_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    last_match, is_first = None, True
    while True:
        # The `again` command repeats only a game with a definite end: a match
        # such as best of 3, or any game of Nim. Remember its settings.
        is_nim = not game_type.moves
        if ending.is_set() or is_nim:
            last_match = getattr(options, opponent_option), ending
        game = play(ending, is_first, last_match is not None)
        command, _, argument = game.console.request().partition(" ")
        if command == "opponent":
            setattr(options, opponent_option, argument)
        elif command == "best":
            ending = Ending(best_of=int(argument.removeprefix("of ")))
        elif command == "again" and last_match:
            opponent, ending = last_match
            setattr(options, opponent_option, opponent)
        elif command in ("puzzle", "campaign"):
            print()
            if not (_play_puzzle_or_campaign(command) and is_on_a_terminal):
                return
            ending = Ending()
        elif command or is_first or not (is_on_a_terminal and ending.is_set()):
            break
        else:
            # The user asked for a match, such as `best of 3`, and it is now
            # over. Go back to playing until the user quits.
            ending = Ending()
        if options.seed is not None:
            # Change the seed, or the next game would repeat the same moves.
            options.seed = f"after {options.seed}"
        is_first = False
        print()
    _suggest_more(game, game_type, options)


def _play_puzzle_or_campaign(command: str) -> bool:
    """Play the puzzle or the campaign. Return False if the user quits."""
    # Import lazily, to keep start-up fast.
    from rps.cli import campaign, puzzle

    return puzzle.run([]) if command == "puzzle" else campaign.run([])


def _suggest_more(game: Any, game_type: GameType, options: Namespace) -> None:
    """Suggest what to play next, including a harder opponent after a win."""
    human_seats, is_terminal = seats_of_people(game), sys.stdout.isatty()
    harder = opponents.harder_opponent(game_type, options)
    if harder and game.winner in human_seats and is_terminal:
        show(f"Next, try {harder}, which "
             f"{game_type.players[harder].description}:\n  "
             + rps_command(*game_type.command_words,
                           f"--{opponents.opponent_option(options)}", harder))
    if human_seats and (is_terminal or game.console.request() == "quit"):
        show(other_modes_hint())
