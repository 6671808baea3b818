"""rps join: connect to a friend who is running `rps host`, and play them."""

import re
from argparse import Namespace

from rps.catalogue import CUSTOM, GAMES, GameType, game_with_key
from rps.cli import opponents
from rps.cli.friend_game import (
    MatchSeries,
    add_local_player_options,
    name_to_send,
)
from rps.cli.host import DEFAULT_PORT, MAX_PORT
from rps.cli.options import Parser
from rps.console.prompt import Quit
from rps.network.connecting import Connector
from rps.network.connection import normalise_code
from rps.network.protocol import GuestSide, Terms
from rps.savefile.resume import refuse_if_unwritable
from rps.support.errors import UserError
from rps.support.text import brief

# Matches HOST or HOST:PORT. Group 1 is a host name or an IPv4 address, group 2
# is an IPv6 address that was written in brackets, and group 3 is the port.
HOST_AND_PORT = re.compile(r"(?:([^:\[\]]+)|\[(.+)\])(?::([0-9]{1,5}))?")
EPILOG = """\
example:
  rps join 192.168.1.20:7877 k7m2-9xq4-d3fa-0wte --name Bo
"""


def run(arguments: list[str]) -> None:
    """Connect to the host, and play the game that the host has chosen."""
    connector, options = _parse(arguments)
    opponents.check_player(options.player, options)
    if options.save:
        refuse_if_unwritable(options.save)
    side = GuestSide(name_to_send(options), options.player == "human")
    with MatchSeries(side, options) as series:
        connector.start(series.session, series.terminal.interject)
        try:
            series.wait_until(lambda: side.terms)
        except Quit:
            series.raise_if_protocol_broken()
            return
        assert side.terms
        # Load the game and start any bot before accepting the host's offer. If
        # either step fails, no match has begun, so the host can keep waiting.
        game_type = _game_of(side.terms)
        series.prepare(game_type)
        series.session.apply(lambda: side.accept(game_type.rulebook))
        series.play()


def _game_of(terms: Terms) -> GameType:
    """Return the host's game, or raise UserError if it cannot be played."""
    try:
        if terms.game == CUSTOM:
            return game_with_key(terms.rules)
        if terms.game in GAMES and GAMES[terms.game].moves:
            return GAMES[terms.game]
        reason = f"there is no game of hands called {brief(terms.game)}"
    except ValueError as error:
        reason = str(error)
    raise UserError(f"the host's game cannot be played: {reason}")


def _parse(arguments: list[str]) -> tuple[Connector, Namespace]:
    parser = Parser("rps join", "Play a friend who has typed rps host. Paste "
                    "the line that they were shown. The\nsame line carries on "
                    "a match that was interrupted.", EPILOG)
    parser.add("address HOST:PORT",
               f"where they are (the port is {DEFAULT_PORT} by default)")
    parser.add("code CODE", "which lets you in", nargs="+")
    add_local_player_options(parser)
    options = parser.parse_intermixed_args(arguments)
    address = options.address.strip("\"'\u201c\u201d")
    if address.count(":") > 1 and "[" not in address:
        # This is an IPv6 address with no brackets, so it has no port.
        address = f"[{address}]"
    parts = HOST_AND_PORT.fullmatch(address)
    if not parts or int(parts[3] or 0) > MAX_PORT:
        parser.error(f"{brief(options.address)} is not HOST:PORT")
    code = " ".join(options.code)
    try:
        return Connector(parts[1] or parts[2], int(parts[3] or DEFAULT_PORT),
                         normalise_code(code)), options
    except ValueError as error:
        raise UserError(f"{brief(code)} is not the code: {error}. Check it "
                        "against your friend's line.") from None
