"""Someone else's bot, as a player in a typed game."""

import sys
from argparse import Namespace
from contextlib import ExitStack
from typing import Any

from rps.console.text import one_line
from rps.games.kind import Kind
from rps.handins.who import find_one
from rps.runner.seeds import derive_seed
from rps.runner.terms import Seen, Terms


def start_bot(who: str, kind: Kind, options: Namespace, rounds: int | None,
              seat: int, stack: ExitStack) -> tuple[Any, str]:
    """Return a bot's player and name. It runs until `stack` is closed."""
    terms = Terms(kind.name, options.time, debug=options.debug)
    bot = find_one(who, terms)
    if bot.path and not bot.fault:
        _aside(f"{bot.name} plays as: {bot.format}.")
    for warning in bot.warnings:
        _aside(f"Warning: {warning}")
    seen = Seen()
    stack.callback(_mention_prints, bot.name, seen)
    new_player = stack.enter_context(
        bot.running(terms._replace(rounds=rounds), seen))
    return new_player(derive_seed(options.seed, seat)), bot.name


def _mention_prints(name: str, seen: Seen) -> None:
    if seen.has_printed:
        _aside(f"{name} printed something. To see it, add --debug.")


def _aside(text: str) -> None:
    sys.stdout.flush()
    print(one_line(text), file=sys.stderr)
