"""rps [play]: a game of Rock Paper Scissors, or of a variant."""

import os
from argparse import Namespace
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from rps.cli.options import Parser, command_for, describe_who, positive
from rps.cli.players import suggest_next_opponent, two_players
from rps.console.colour import BOLD, paint, paint_verdict
from rps.console.screen import columns, show
from rps.console.text import YOU, counted
from rps.endings import check_ending
from rps.errors import Refusal
from rps.game import Game
from rps.games import DEFAULT_GAME, KINDS, LEARNER, kind_named
from rps.games.kind import Kind

if TYPE_CHECKING:
    from rps.savefile import SaveFile

OTHER_COMMANDS = {"rps arcade": "play full screen, with a key a move",
                  "rps stats [FILE]": "what a saved game shows",
                  "rps new FILE": "write a starter bot",
                  "rps check WHO": "test a bot, or a folder of them",
                  "rps tournament": "rank many bots",
                  "rps replay": "see a tournament's match again"}


def run(arguments: list[str], name: str = DEFAULT_GAME) -> None:
    """Play one game, of the kind called `name`."""
    kind = kind_named(name)
    options = _parse(arguments, kind)
    whos = (options.player, options.opponent)
    with (two_players(whos, kind, options, options.rounds) as players,
          ExitStack() as stack):
        game = kind.game(*players, seed=options.seed)
        game.commentator.highlight = partial(paint_verdict, game.prompts)
        _greet(game, kind, options)
        saved = None
        if options.save is not None:
            from rps.cli.saved import resume  # slow to load

            saved = resume(options.save, game, options.seed)
            stack.callback(saved.close)
        _attach(game, options)  # now, so that resuming is not narrated
        game.play_game(options.rounds, options.best_of, options.lead)
    suggest_next_opponent(whos, game.commentator.winner, kind)
    if options.quiet:
        _show_statistics(game, saved)


def _attach(game: Game, options: Namespace) -> None:
    """Make the game show more, or less, of each round."""
    voice = game.commentator
    if options.quiet:
        game.watchers.remove(voice.announce_round)
    if not (options.explain or options.sealed):
        return
    from rps.console.stand_ins import Explaining, Sealed  # slow to load

    players = {1: game.p1, 2: game.p2}
    for seat in players.keys() - game.prompts.keys():
        if options.sealed:
            players[seat] = sealed = Sealed(players[seat], voice)
            game.watchers.append(sealed.open)
            for prompt in game.prompts.values():
                prompt.preparations.append(sealed.seal)
        if options.explain:
            players[seat] = Explaining(players[seat], voice, seat)
    game.p1, game.p2 = players.values()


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
    ending = parser.flags.add_mutually_exclusive_group()
    ending.add_argument("--rounds", metavar="N", type=positive,
                        help="end after N rounds")
    ending.add_argument("--best-of", metavar="N", type=positive,
                        help="end when one side has won most of N, an odd "
                        "number; draws don't count")
    ending.add_argument("--lead", metavar="N", type=positive,
                        help="end when one side is N wins ahead")
    parser.flags.add_argument(
        "--save", metavar="FILE",
        help="keep every round in a CSV file, and resume from it if it exists")
    parser.flags.add_argument(
        "--explain", action="store_true",
        help="after each round, show why the program moved")
    parser.flags.add_argument(
        "--sealed", action="store_true",
        help="the program commits to its move by a hash, "
        "before you choose yours")
    parser.flags.add_argument(
        "--quiet", action="store_true",
        help="show no rounds, and end with the statistics")
    options = parser.parse_game(arguments)
    try:
        check_ending(options.rounds, options.best_of, options.lead)
        _check_people(options)
    except ValueError as error:
        parser.error(str(error))
    if options.save and not os.path.basename(options.save):
        raise Refusal(f"{options.save} is a folder, not a file")
    return options


def _check_people(options: Namespace) -> None:
    """Refuse options that make no sense for this many people."""
    people = [options.player, options.opponent].count("human")
    if options.sealed and people != 1:
        raise ValueError("--sealed is for a person against a program")
    if options.explain and people == 2:
        raise ValueError("--explain is for a game with a program in it")
    if options.explain and options.quiet:
        raise ValueError("--explain speaks after each round, and --quiet "
                         "shows no rounds: give one of them")


def _greet(game: Game, kind: Kind, options: Namespace) -> None:
    one, two = game.commentator.names.values()
    length = ""
    if options.rounds:
        length = f", for {counted(options.rounds, 'round')}"
    elif options.best_of:
        length = f", best of {options.best_of}"
    elif options.lead:
        length = f", to a lead of {options.lead}"
    show(f"{paint(kind.title, BOLD)}: {one} against {two}{length}.")
    if not game.prompts:
        return
    moves, letters = game.rulebook.moves, game.rulebook.letters
    # More moves leave no room on the line for the other commands.
    commands = ("why, summary, history, habits" if kind.has_three_moves
                else "why")
    show(f"Type {', '.join(moves)} ({', '.join(letters)}), {commands}, help, "
         "quit.")
    if LEARNER in kind.players and options.opponent not in (LEARNER, "human"):
        show("For an opponent that learns how you play: "
             f"--opponent {LEARNER}")


def _show_statistics(game: Game, saved: "SaveFile | None") -> None:
    from rps.stats import describe_game  # slow to load

    name = game.commentator.names[1]
    show("" if name == YOU else f"\nAs {name} sees it:")
    show(describe_game(saved.rounds if saved else game.rounds,
                       saved.opponents if saved else (), game.rulebook.moves,
                       columns()))
