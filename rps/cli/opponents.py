"""Creates the players named on the command line, and suggests opponents.

A "spec" is the value of --player or --opponent. It is "human", the name of a
built-in player, or an external bot such as "mybot.py".
"""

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
def two_players(specs: tuple[str, str], game_type: GameType,
                options: Namespace, rounds: int | None = None
                ) -> Iterator[tuple[Any, Any]]:
    """Yield two players, and stop any bots when the `with` block ends.

    `specs` names the two players, as in ("human", "mybot.py").
    """
    with (one_player(specs[0], game_type, options, rounds, 1) as p1,
          one_player(specs[1], game_type, options, rounds, 2) as p2):
        names = iter(options.name)
        for seat, player in enumerate((p1, p2), start=1):
            if specs[seat - 1] == "human" and options.name:
                player.name = next(names, f"Player {seat}")
        yield p1, p2


def one_player(spec: str, game_type: GameType, options: Namespace,
               rounds: int | None, seat: int) -> AbstractContextManager[Any]:
    """Return a context manager that yields the player named by `spec`."""
    if spec not in game_type.players:
        return _external_player(spec, game_type, options, rounds, seat)
    player = game_type.players[spec]()
    if spec != "human":
        player.name = spec
    return nullcontext(player)


def check_player(spec: str, options: Namespace) -> None:
    """Raise an error if the player named by `spec` cannot be found or loaded.

    This check does not depend on which game will be played.
    """
    if spec in GAMES[DEFAULT_GAME].players:
        return
    from rps.bots.faults import BotFailed
    from rps.bots.runner.run_options import RunOptions
    from rps.classroom.submissions.finder import find_one, use_sandbox

    options.sandbox = use_sandbox([[spec]], DEFAULT_GAME, options.sandbox)
    bot = find_one(spec, RunOptions(DEFAULT_GAME, options.time,
                                    sandbox=options.sandbox))
    # Fail only if the bot could not be loaded (`bot.format` is then empty).
    # The bot was checked with the default game, so any other error may just
    # mean that the bot was written for a different game.
    if bot.fault and not bot.format:
        raise BotFailed(bot.name, bot.fault)


@contextmanager
def _external_player(spec: str, game_type: GameType, options: Namespace,
                     rounds: int | None, seat: int) -> Iterator[Any]:
    """Start an external bot, yield it as a player, and stop it on exit."""
    # These imports are here so that games against built-in players work
    # without the bots and classroom packages.
    from rps.bots.runner.process import Runner
    from rps.bots.runner.run_options import RunOptions
    from rps.classroom.submissions.finder import find_one, use_sandbox
    from rps.support.seeds import derive_seed

    options.sandbox = use_sandbox([[options.player], [options.opponent]],
                                  game_type.key, options.sandbox)
    run_options = RunOptions(game_type.key, options.time, debug=options.debug,
                             sandbox=options.sandbox)
    bot = find_one(spec, run_options)
    runner = Runner(run_options._replace(rounds=rounds))
    if bot.path and not bot.fault:
        _print_note(f"{bot.name} plays as: {bot.format}.")
    for warning in bot.warnings:
        _print_note(f"Warning: {warning}")
    try:
        with runner, bot.running(runner) as new_player:
            player = new_player(derive_seed(options.seed, seat))
            player.name = bot.name
            yield player
    finally:
        if runner.has_printed:
            _print_note(f"{bot.name} printed something. To see it, add "
                        "--debug.")


def _print_note(text: str) -> None:
    sys.stdout.flush()
    print(one_line(text), file=sys.stderr)


def console_options(game: Any, game_type: GameType,
                    can_repeat: bool) -> ConsoleOptions:
    """Return the console options for a game started from the command line.

    These options turn on colour and extra commands, such as `again`. A Game
    created directly in Python code has neither.
    """
    opponents = {}
    if len(seats_of_people(game)) == 1:
        opponents = {name: game_type.players[name].description
                     for name in game_type.computer_players}
    requests = {BEST_OF: "start a match, such as best of 3",
                "again": "repeat the last match",
                "puzzle": "today's puzzle: a new opponent to read",
                "campaign": "work out the secret rules of seven opponents"}
    # Don't offer "best of N" in Nim, because Nim is not played in rounds.
    if not game_type.moves:  # Only Nim has no list of moves.
        del requests[BEST_OF]
    return ConsoleOptions(is_coloured=True, requests=requests,
                          can_repeat=can_repeat, opponents=opponents)


def harder_opponent(game_type: GameType, options: Namespace) -> str:
    """Return the name of the built-in opponent that is one step harder.

    Return "" if no person is playing, or if the current opponent is not built
    in or is already the hardest.
    """
    if "human" not in (options.player, options.opponent):
        return ""
    next_harder = dict(pairwise(game_type.computer_players))
    current = getattr(options, opponent_option(options))
    return next_harder.get(current, "")


def opponent_option(options: Namespace) -> str:
    """Return the name of the option that holds the human's opponent.

    This is normally "opponent". With `--player cycle --opponent human`, the
    human's opponent is given by --player, so the result is "player".
    """
    return "opponent" if options.player == "human" else "player"
