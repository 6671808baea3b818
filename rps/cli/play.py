"""rps [play]: a game of Rock Paper Scissors, or of a variant."""

import os
from argparse import Namespace
from contextlib import ExitStack
from functools import partial

from rps.cli.options import Parser, command_for, describe_who, positive
from rps.cli.players import two_players
from rps.console.colour import BOLD, paint, paint_verdict
from rps.console.prompt import Command
from rps.console.text import counted
from rps.endings import check_ending
from rps.errors import Refusal
from rps.game import Game
from rps.games import DEFAULT_GAME, KINDS, kind_named
from rps.games.kind import Kind
from rps.rules import MOVES

OTHER_COMMANDS = {"rps new FILE": "write a starter bot",
                  "rps check WHO": "test a bot, or a folder of them",
                  "rps tournament": "rank many bots"}
LEARNER = "adaptive"  # the opponent to recommend, in a game that has it


def run(arguments: list[str], name: str = DEFAULT_GAME) -> None:
    """Play one game, of the kind called `name`."""
    kind = kind_named(name)
    options = _parse(arguments, kind)
    with ExitStack() as stack:
        p1, p2 = stack.enter_context(two_players(
            (options.player, options.opponent), kind, options, options.rounds))
        game = kind.game(p1, p2, seed=options.seed)
        game.commentator.highlight = partial(paint_verdict, game.prompts)
        for seat, prompt in game.prompts.items():
            prompt.commands["habits"] = Command(
                "how you are predictable", partial(_show_habits, game, seat))
        _greet(game, kind, options)
        if options.save is not None:
            from rps.savefile import SaveFile  # slow to load

            stack.callback(SaveFile(options.save, game, options.seed).close)
        game.play_game(options.rounds, options.best_of, options.lead)


def _epilog(kind: Kind) -> str:
    examples = {"--opponent human --best-of 5": "two people, one keyboard",
                "--player cycle --opponent reflect": "watch two programs"}
    if LEARNER in kind.players:
        examples = {f"--opponent {LEARNER} --save me.csv":
                    "it learns, and remembers you", **examples}
    commands = {command_for(name): f"play {listing.title}" for name, listing
                in KINDS.items() if name != kind.name} | OTHER_COMMANDS
    return "\n".join([
        describe_who(kind.name), "examples:",
        *(f"  {command_for(kind.name)} {words:<36}{purpose}"
          for words, purpose in examples.items()),
        "\nother commands, each with its own --help:",
        *(f"  {words:<19}{purpose}"
          for words, purpose in commands.items())])


def _parse(arguments: list[str], kind: Kind) -> Namespace:
    parser = Parser(command_for(kind.name), f"Play {kind.title}.",
                    _epilog(kind))
    parser.add_players(opponent="random")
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


def _greet(game: Game, kind: Kind, options: Namespace) -> None:
    one, two = game.commentator.names.values()
    length = ""
    if options.rounds:
        length = f", for {counted(options.rounds, 'round')}"
    elif options.best_of:
        length = f", best of {options.best_of}"
    elif options.lead:
        length = f", to a lead of {options.lead}"
    print(f"{paint(kind.title, BOLD)}: {one} against {two}{length}.")
    if not game.prompts:
        return
    moves, letters = game.rulebook.moves, game.rulebook.letters
    # More moves leave no room on the line for the commands.
    commands = "summary, history, habits, " if kind.has_three_moves else ""
    print(f"Type {', '.join(moves)} ({', '.join(letters)}), {commands}help or "
          "quit.")
    if LEARNER in kind.players and options.opponent not in (LEARNER, "human"):
        print("For an opponent that learns how you play: "
              f"--opponent {LEARNER}")


def _show_habits(game: Game, seat: int) -> None:
    from rps.habits import describe_habits  # slow to load

    if game.rulebook.moves == MOVES:
        print(describe_habits(game.rounds, seat))
    else:
        print("habits knows only three moves, so it does not apply to this "
              "game.")
