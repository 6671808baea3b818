"""rps [play]: a game of Rock Paper Scissors."""

import os
from argparse import Namespace
from contextlib import ExitStack
from functools import partial

from rps.cli.options import Parser, describe_who, positive
from rps.cli.seating import seat
from rps.console.colour import BOLD, paint, paint_verdict
from rps.console.prompt import Command
from rps.console.text import counted
from rps.endings import check_ending
from rps.errors import Refusal
from rps.game import Game
from rps.seats import AnyPlayer, name_players

EPILOG = f"""\
{describe_who("rps")}
examples:
  rps --opponent adaptive --save me.csv   it learns, and remembers you
  rps --opponent human --best-of 5        two people, one keyboard
  rps --player cycle --opponent reflect   watch two programs

other commands, each with its own --help:
  rps nim            play Nim
  rps new FILE       write a starter bot
  rps check WHO      test a bot, or a folder of them
  rps tournament     rank many bots
"""


def run(arguments: list[str]) -> None:
    """Play one game."""
    options = _parse(arguments)
    with ExitStack() as stack:
        p1, p2 = stack.enter_context(
            seat((options.player, options.opponent), "rps", options.seed,
                 options.time, options.rounds))
        _greet(p1, p2, options)
        game = Game(p1, p2, seed=options.seed)
        game.commentator.highlight = partial(paint_verdict, game.prompts)
        if options.save is not None:
            from rps.savefile import SaveFile  # slow to load

            stack.callback(SaveFile(options.save, game, options.seed).close)
        for number, prompt in game.prompts.items():
            prompt.commands["habits"] = Command(
                "how you are predictable", partial(_show_habits, game, number))
        game.play_game(options.rounds, options.best_of, options.lead)


def _parse(arguments: list[str]) -> Namespace:
    parser = Parser("", "Play Rock Paper Scissors.", EPILOG)
    parser.add_seats(opponent="random")
    ending = parser.add_mutually_exclusive_group()
    ending.add_argument("--rounds", metavar="N", type=positive,
                        help="end after N rounds")
    ending.add_argument("--best-of", metavar="N", type=positive,
                        help="end when one side has won most of N, an odd "
                        "number; draws don't count")
    ending.add_argument("--lead", metavar="N", type=positive,
                        help="end when one side is N wins ahead")
    parser.add_argument("--save", metavar="FILE",
                        help="keep every round in a CSV file, and resume "
                        "from it if it exists")
    options = parser.parse_args(arguments)
    try:
        check_ending(options.rounds, options.best_of, options.lead)
    except ValueError as error:
        parser.error(str(error))
    if options.save and not os.path.basename(options.save):
        raise Refusal(f"{options.save} is a folder, not a file")
    return options


def _greet(p1: AnyPlayer, p2: AnyPlayer, options: Namespace) -> None:
    one, two = name_players(p1, p2).values()
    length = ""
    if options.rounds:
        length = f", for {counted(options.rounds, 'round')}"
    elif options.best_of:
        length = f", best of {options.best_of}"
    elif options.lead:
        length = f", to a lead of {options.lead}"
    print(f"{paint('Rock Paper Scissors', BOLD)}: {one} against "
          f"{two}{length}.")
    if "human" in (options.player, options.opponent):
        print("Type rock, paper, scissors (r, p, s), "
              "summary, history, habits, help or quit.")
        if options.opponent not in ("adaptive", "human"):
            print("For an opponent that learns how you play: "
                  "--opponent adaptive")


def _show_habits(game: Game, number: int) -> None:
    from rps.habits import describe_habits

    print(describe_habits(game.rounds, number))
