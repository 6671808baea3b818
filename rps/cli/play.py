"""rps [play]: a game of Rock Paper Scissors, or of a variant."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from rps.catalogue import (
    DEFAULT_GAME,
    GAMES,
    LEARNER,
    GameType,
    game_of,
    largest_game,
    name_for_records,
)
from rps.cli.options import (
    COMMANDS,
    Parser,
    command_for,
    describe_who,
    positive,
)
from rps.console.screen import BOLD, columns, paint, show
from rps.endings import check_ending
from rps.game import Game
from rps.support.advice import rps_command
from rps.support.errors import UserError
from rps.support.text import YOU, counted, one_line

if TYPE_CHECKING:
    from rps.savefile.resume import Saver


def run(arguments: list[str], name: str = DEFAULT_GAME) -> None:
    """Play one game, of the type called `name`."""
    game_type = GAMES[name]
    options = _parse(arguments, game_type)
    whos = (options.player, options.opponent)
    with (two_players(whos, game_type, options, options.rounds) as players,
          ExitStack() as stack):
        game = game_type.game(*players, seed=options.seed)
        game.console.is_coloured = True
        _greet(game, game_type, options)
        saved = None
        if options.save is not None:
            saved = _resume(options.save, game, game_type, options)
            stack.callback(saved.close)
        _attach(game, options)  # now, so that resuming is not narrated
        game.play_game(options.rounds, options.best_of, options.lead)
    suggest_next_opponent(whos, game.winner, game_type)
    if options.quiet:
        _show_statistics(game, saved)


@contextmanager
def two_players(whos: tuple[str, str], game_type: GameType, options: Namespace,
                rounds: int | None = None) -> Iterator[list[Any]]:
    """Give the two players, and afterwards stop any that are programs."""
    with ExitStack() as stack:
        players, names = [], iter(options.name)
        if any(who not in game_type.players for who in whos):
            from rps.classroom.submissions.who import use_sandbox

            options.sandbox = use_sandbox(whos, game_type.name,
                                          options.sandbox)
        for seat, who in enumerate(whos, start=1):
            if who not in game_type.players:
                player = stack.enter_context(_external_player(
                    who, game_type, options, rounds, seat))
            else:
                player = game_type.players[who]()
                if who != "human":
                    player.name = who
                elif options.name:
                    player.name = next(names, f"Player {seat}")
            players.append(player)
        yield players


@contextmanager
def _external_player(who: str, game_type: GameType, options: Namespace,
                     rounds: int | None, seat: int) -> Iterator[Any]:
    """Run someone else's bot, for the length of a game."""
    # Only now, so that the built-in players need no classroom.
    from rps.classroom.bots.options import Observed, RunOptions, derive_seed
    from rps.classroom.submissions.who import find_one

    run_options = RunOptions(game_type.name, options.time, debug=options.debug,
                             sandbox=options.sandbox)
    bot, seen = find_one(who, run_options), Observed()
    if bot.path and not bot.fault:
        _aside(f"{bot.name} plays as: {bot.format}.")
    for warning in bot.warnings:
        _aside(f"Warning: {warning}")
    try:
        with bot.running(run_options._replace(rounds=rounds), seen) as make:
            player = make(derive_seed(options.seed, seat))
            player.name = bot.name
            yield player
    finally:
        if seen.has_printed:
            _aside(f"{bot.name} printed something. To see it, add --debug.")


def _aside(text: str) -> None:
    sys.stdout.flush()
    print(one_line(text), file=sys.stderr)


def suggest_next_opponent(whos: tuple[str, str], winner: int | None,
                          game_type: GameType) -> None:
    """Show a person who has just won the next built-in opponent."""
    if winner is None or not sys.stdout.isatty():
        return
    victor, loser = whos if winner == 1 else whos[::-1]
    harder = dict(pairwise(game_type.computer_players)).get(loser)
    if victor == "human" and harder:
        show(f"Next, try --opponent {harder}: it "
             f"{game_type.players[harder].description}.")


def _resume(path: str, game: Game, game_type: GameType,
            options: Namespace) -> "Saver":
    """Save `game` at `path`, with a word if that holds another game."""
    from rps.savefile.resume import Saver  # slow to load
    from rps.savefile.saved_game import SavedGame

    opponent, name = options.opponent, game.console.names[2]
    if opponent not in game_type.players or 2 in game.console.prompts and (
            name != YOU):
        opponent = name_for_records(name)
    try:
        saved = Saver(path, game, opponent, options.seed)
    except UserError as error:
        advice = ""
        with suppress(UserError):
            other = game_of(SavedGame(
                path, largest_game().game.rulebook).read().rounds)
            if len(other.moves) > len(game.rulebook.moves):
                advice = (f"\nThis is a game of {other.title}: "
                          + rps_command(other.name, "--save", path))
        raise UserError(f"{error}{advice}") from None
    so_far = game_of(game.rounds)
    if game.rounds and so_far.moves != game.rulebook.moves:
        show(one_line(f"Warning: so far {path} has only the moves of "
                      f"{so_far.title}. After any other, that game cannot "
                      "resume it. To keep it as it is, quit now."))
    return saved


def _attach(game: Game, options: Namespace) -> None:
    """Make the game show more, or less, of each round."""
    if options.quiet:
        game.watchers.remove(Game.announce_round)
    if not (options.explain or options.sealed):
        return
    from rps.console.wrappers import Explaining, Sealed  # slow to load

    players = {1: game.p1, 2: game.p2}
    for seat in players.keys() - game.console.prompts.keys():
        if options.sealed:
            players[seat] = sealed = Sealed(players[seat], game.console)
            game.watchers.append(sealed.open)
            game.console.before_moves.append(sealed.seal)
        if options.explain:
            players[seat] = Explaining(players[seat], game.console, seat)
    game.p1, game.p2 = players.values()


def _epilog(game_type: GameType) -> str:
    examples = {"--opponent human --best-of 5": "two people, one keyboard",
                "--player cycle --opponent reflect": "watch two programs"}
    if LEARNER in game_type.players:
        examples = {f"--opponent {LEARNER} --save me.csv":
                    "it learns, and remembers you", **examples}
    commands = {command_for(name): f"play {each.title}"
                for name, each in GAMES.items() if each is not game_type}
    commands |= {f"rps {name} {arguments}": purpose
                 for name, (arguments, purpose) in COMMANDS.items() if purpose}
    return "\n".join([
        describe_who(game_type.name), "examples:",
        *(f"  {command_for(game_type.name)} {words:<36}{purpose}"
          for words, purpose in examples.items()),
        "\nother commands, each with its own --help:",
        *(f"  {words:<19}{purpose}"
          for words, purpose in commands.items())])


def _parse(arguments: list[str], game_type: GameType) -> Namespace:
    parser = Parser(command_for(game_type.name), f"Play {game_type.title}.",
                    _epilog(game_type))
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
        raise UserError(f"{options.save} is a folder, not a file")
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


def _greet(game: Game, game_type: GameType, options: Namespace) -> None:
    one, two = game.console.names.values()
    length = ""
    if options.rounds:
        length = f", for {counted(options.rounds, 'round')}"
    elif options.best_of:
        length = f", best of {options.best_of}"
    elif options.lead:
        length = f", to a lead of {options.lead}"
    show(f"{paint(game_type.title, BOLD)}: {one} against {two}{length}.")
    if not game.console.prompts:
        return
    moves, letters = game.rulebook.moves, game.rulebook.letters
    # More moves leave no room on the line for the other commands.
    commands = ("why, summary, history, habits" if game_type.has_three_moves
                else "why")
    show(f"Type {', '.join(moves)} ({', '.join(letters)}), {commands}, help, "
         "quit.")
    if (LEARNER in game_type.players
            and options.opponent not in (LEARNER, "human")):
        show("For an opponent that learns how you play: "
             f"--opponent {LEARNER}")


def _show_statistics(game: Game, saved: "Saver | None") -> None:
    from rps.stats.overview import describe_game  # slow to load

    name = game.console.names[1]
    show("" if name == YOU else f"\nAs {name} sees it:")
    show(game.console.heading + describe_game(game.rounds,
                                              saved.opponents if saved else (),
                                              game.rulebook.moves, columns()))
