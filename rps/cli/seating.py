"""Who plays in a typed game, and whom a person plays next."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import (
    AbstractContextManager,
    contextmanager,
    nullcontext,
)
from itertools import pairwise
from typing import Any

from rps.catalogue import DEFAULT_GAME, GAMES, GameType
from rps.console.prompt import ConsoleOptions, elsewhere, seats_of_people
from rps.console.screen import show
from rps.support.advice import rps_command
from rps.support.text import one_line


@contextmanager
def two_players(whos: tuple[str, str], game_type: GameType, options: Namespace,
                rounds: int | None = None) -> Iterator[tuple[Any, Any]]:
    """Give the two players, and afterwards stop any that are programs."""
    with (one_player(whos[0], game_type, options, rounds, 1) as one,
          one_player(whos[1], game_type, options, rounds, 2) as two):
        names = iter(options.name)
        for seat, player in enumerate((one, two), start=1):
            if whos[seat - 1] == "human" and options.name:
                player.name = next(names, f"Player {seat}")
        yield one, two


def one_player(who: str, game_type: GameType, options: Namespace,
               rounds: int | None, seat: int) -> AbstractContextManager[Any]:
    if who not in game_type.players:
        return _external_player(who, game_type, options, rounds, seat)
    player = game_type.players[who]()
    if who != "human":
        player.name = who
    return nullcontext(player)


def check_player(who: str, options: Namespace) -> None:
    """Refuse a player who cannot be found or loaded, whatever the game."""
    if who in GAMES[DEFAULT_GAME].players:
        return
    from rps.classroom.bots.options import RunOptions
    from rps.classroom.faults import BotFailed
    from rps.classroom.submissions.who import find_one, use_sandbox

    options.sandbox = use_sandbox([[who]], DEFAULT_GAME, options.sandbox)
    bot = find_one(who, RunOptions(DEFAULT_GAME, options.time,
                                   sandbox=options.sandbox))
    # A bot that has a format was loaded, and may only be for another game.
    if bot.fault and not bot.format:
        raise BotFailed(bot.name, bot.fault)


@contextmanager
def _external_player(who: str, game_type: GameType, options: Namespace,
                     rounds: int | None, seat: int) -> Iterator[Any]:
    """Run someone else's bot, for the length of a game."""
    # Only now, so that the built-in players need no classroom.
    from rps.classroom.bots.options import RunOptions, derive_seed
    from rps.classroom.bots.process import Runner
    from rps.classroom.submissions.who import find_one, use_sandbox

    options.sandbox = use_sandbox([[options.player], [options.opponent]],
                                  game_type.key, options.sandbox)
    run_options = RunOptions(game_type.key, options.time, debug=options.debug,
                             sandbox=options.sandbox)
    bot = find_one(who, run_options)
    runner = Runner(run_options._replace(rounds=rounds))
    if bot.path and not bot.fault:
        _aside(f"{bot.name} plays as: {bot.format}.")
    for warning in bot.warnings:
        _aside(f"Warning: {warning}")
    try:
        with runner, bot.running(runner) as make:
            player = make(derive_seed(options.seed, seat))
            player.name = bot.name
            yield player
    finally:
        if runner.has_printed:
            _aside(f"{bot.name} printed something. To see it, add --debug.")


def _aside(text: str) -> None:
    sys.stdout.flush()
    print(one_line(text), file=sys.stderr)


def console_options(game: Any, game_type: GameType) -> ConsoleOptions:
    """Return what a game has under the command, but not in the REPL."""
    opponents = {}
    if len(seats_of_people(game)) == 1:
        opponents = {name: game_type.players[name].description
                     for name in game_type.computer_players}
    return ConsoleOptions(is_coloured=True, suggests_more=True,
                          opponents=opponents)


def play_on(play: Callable[[bool], Any], game_type: GameType,
            options: Namespace) -> None:
    """Call play(is_first), and again for each opponent that is asked for."""
    game = play(True)
    while opponent := game.console.next_opponent():
        setattr(options, _other_side(options), opponent)
        if options.seed is not None:  # or it would play the same again
            options.seed = f"after {options.seed}"
        print()
        game = play(False)
    people, is_watched = seats_of_people(game), sys.stdout.isatty()
    harder = harder_opponent(game_type, options)
    if harder and game.winner in people and is_watched:
        show(f"Next, try {harder}, which "
             f"{game_type.players[harder].description}:\n  "
             + rps_command(*game_type.words, f"--{_other_side(options)}",
                           harder))
    if any(is_watched or game.console.prompts[seat].parting
           for seat in people):
        show(elsewhere())


def harder_opponent(game_type: GameType, options: Namespace) -> str:
    """Name the next built-in opponent, if a person is playing one."""
    if "human" not in (options.player, options.opponent):
        return ""
    return dict(pairwise(game_type.computer_players)).get(
        getattr(options, _other_side(options)), "")


def _other_side(options: Namespace) -> str:
    """Name the option that says who plays against the person."""
    return "opponent" if options.player == "human" else "player"
