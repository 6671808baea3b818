"""rps arcade: play Rock Paper Scissors in a full-screen interface."""

import gc
import os
import sys
from argparse import Namespace
from pathlib import Path

from rps.cli.options import Parser, describe_opponents
from rps.console.screen import show
from rps.savefile.data_folder import default_file
from rps.support.errors import UserError, require
from rps.support.files import refuse_unless_a_file
from rps.support.text import one_line

DEFAULT_NAMES = ["Left", "Right"]
TYPED_GAME_ADVICE = "The typed games work anywhere: run rps, or rps campaign."


def run(arguments: list[str]) -> None:
    """Run the arcade until the user quits, and then print a summary."""
    options = _parse(arguments)
    require("the arcade", "textual")
    _check_terminal()
    # The arcade imports Textual, so these imports must follow require().
    from rps.arcade.app import Arcade
    from rps.campaign.ladder import Campaign
    from rps.campaign.match_state import GAME
    from rps.campaign.saved_rounds import SavedRounds

    opponent = options.opponent
    if opponent is not None and opponent not in GAME.players:
        # Import lazily, to keep start-up fast.
        from rps.arcade.outside_bot import load_outside_bot

        opponent = load_outside_bot(opponent, options.time, options.sandbox)
    people = None
    if opponent == "human":
        names = [*options.name, *DEFAULT_NAMES[len(options.name):]]
        name1, name2 = map(one_line, names)
        history, people = SavedRounds(None), (name1, name2)
    elif options.save is None and not options.no_save:
        history = SavedRounds(str(default_file()), make_folder=True)
    else:
        history = SavedRounds(options.save)
    if options.restart:
        Campaign(history, typed=None).restart()
    arcade = Arcade(history, opponent, options.seed, people)
    # Make the garbage collector skip everything loaded so far. Scanning all
    # those objects would occasionally delay the response to a key press.
    gc.freeze()
    try:
        arcade.run()
    finally:
        show(arcade.controller.close())
    if arcade.return_code:
        sys.exit(arcade.return_code)


def _check_terminal() -> None:
    """Raise UserError unless the terminal can display the arcade."""
    screen = sys.stderr  # Textual draws on standard error.
    if os.getenv("TERM") == "dumb" or not all(
            stream.isatty() for stream in (sys.stdin, sys.stdout, screen)):
        raise UserError(f"the arcade needs a terminal. {TYPED_GAME_ADVICE}")
    if not screen.encoding.lower().startswith("utf"):
        raise UserError("the arcade needs a terminal that shows UTF-8, and "
                        f"this one is set to {screen.encoding}. "
                        f"{TYPED_GAME_ADVICE}")


def _parse(arguments: list[str]) -> Namespace:
    parser = Parser("rps arcade", "Play Rock Paper Scissors on a full screen, "
                    "with one key a move.", describe_opponents())
    parser.add("--opponent WHO",
               "whom to play first (default: your place on the ladder)")
    parser.add("--name NAME", "what to call each of two people", nargs="+",
               default=[])
    parser.add_restart()
    parser.add_save_options("every round in this CSV file")
    parser.add_bot_options("the same seed and keys give the same matches")
    options = parser.parse_args(arguments)
    if options.name and (options.opponent != "human" or len(options.name) > 2):
        parser.error("--name is for two people: add --opponent human, and "
                     "give one or two names")
    if options.restart and options.opponent == "human":
        parser.error("--restart is for the campaign, and not for two people")
    if options.save is not None:
        if options.no_save or options.opponent == "human":
            parser.error("--save is not allowed with --no-save, or for two "
                         "people, whose rounds are not saved")
        refuse_unless_a_file(Path(os.path.expanduser(options.save)))
    return options
