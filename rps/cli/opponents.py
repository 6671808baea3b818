"""Who plays in a typed game, and whom a person plays next."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import (
    AbstractContextManager,
    contextmanager,
    nullcontext,
)
from itertools import pairwise
from typing import Any

from rps.catalogue import DEFAULT_GAME, GAMES, GameType
from rps.console.prompt import BEST_OF, ConsoleOptions, seats_of_people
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
    from rps.bots.faults import BotFailed
    from rps.bots.runner.run_options import RunOptions
    from rps.classroom.submissions.finder import find_one, use_sandbox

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
    from rps.bots.runner.process import Runner
    from rps.bots.runner.run_options import RunOptions
    from rps.classroom.submissions.finder import find_one, use_sandbox
    from rps.support.seeds import derive_seed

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


def console_options(game: Any, game_type: GameType,
                    can_repeat: bool) -> ConsoleOptions:
    """Return what a game has under the command, but not in the REPL."""
    opponents = {}
    if len(seats_of_people(game)) == 1:
        opponents = {name: game_type.players[name].description
                     for name in game_type.computer_players}
    requests = {BEST_OF: "start a match, such as best of 3",
                "again": "repeat the last match",
                "puzzle": "today's puzzle: a new opponent to read",
                "campaign": "work out the secret rules of seven opponents"}
    if not game_type.moves:  # Nim has no rounds
        del requests[BEST_OF]
    return ConsoleOptions(is_coloured=True, requests=requests,
                          can_repeat=can_repeat, opponents=opponents)


def harder_opponent(game_type: GameType, options: Namespace) -> str:
    """Name the next built-in opponent, if a person is playing one."""
    if "human" not in (options.player, options.opponent):
        return ""
    return dict(pairwise(game_type.computer_players)).get(
        getattr(options, other_side(options)), "")


def other_side(options: Namespace) -> str:
    """Name the option that says who plays against the person."""
    return "opponent" if options.player == "human" else "player"
