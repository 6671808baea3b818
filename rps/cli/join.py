"""rps join: play the friend who has typed rps host."""

import re
from argparse import Namespace

from rps.catalogue import CUSTOM, GAMES, GameType, game_with_key
from rps.cli.friend_game import add_own_side, visit
from rps.cli.host import LAST_PORT
from rps.cli.options import Parser
from rps.match import Ending
from rps.network.friend import Friend
from rps.network.meeting import Guest
from rps.network.wire import plain_code
from rps.rules_file.stored import LARGEST_FILE
from rps.savefile.resume import refuse_if_unwritable
from rps.support.errors import UserError
from rps.support.text import brief

EPILOG = """\
example:
  rps join 192.168.1.20:7877 k7m2-9xq4-d3fa-0wte --name Bo
"""


def run(arguments: list[str]) -> None:
    """Connect, hear what the game is, and play it."""
    guest, options = _parse(arguments)
    if options.save:  # now, since the code serves only once
        refuse_if_unwritable(options.save)
    with visit(guest, options) as this:
        this.introduce()
        this.play(_hear_the_game(this.friend, options))


def _hear_the_game(friend: Friend, options: Namespace) -> GameType:
    """Return the host's game, and put its ending in `options`."""
    rules, size = [], 0
    while (message := friend.expect("rule start"))["type"] == "rule":
        rules.append(f"{message['text']}\n")
        if (size := size + len(rules[-1])) > LARGEST_FILE:
            raise UserError("the host's rules are too long")
    options.rounds, options.best_of, options.lead = endings = [
        message[name] or None for name in ("rounds", "best_of", "lead")]
    name = message["game"]
    try:
        Ending(*endings).check()
        if name != CUSTOM and not (name in GAMES and GAMES[name].moves):
            raise ValueError(f"there is no game of hands called {brief(name)}")
        return game_with_key("".join(rules) if name == CUSTOM else name)
    except ValueError as why:
        raise UserError(f"the host's game cannot be played: {why}") from None


def _parse(arguments: list[str]) -> tuple[Guest, Namespace]:
    parser = Parser("rps join", "Play a friend who has typed rps host. Paste "
                    "the line that they were shown.", EPILOG)
    parser.add("place HOST:PORT", "where they are")
    parser.add("code CODE", "which lets you in")
    add_own_side(parser)
    options = parser.parse_intermixed_args(arguments)
    place = re.fullmatch(r"\[?(.+?)\]?:([0-9]{1,5})", options.place)
    if not place or int(place[2]) > LAST_PORT:
        parser.error(f"{brief(options.place)} is not HOST:PORT")
    try:
        code = plain_code(options.code)
    except ValueError as why:
        raise UserError(f"{brief(options.code)} is not the code: {why}. Check "
                        "it against your friend's line.") from None
    return Guest(place[1], int(place[2]), code), options
