"""rps join: play the friend who has typed rps host."""

import re
from argparse import Namespace

from rps.catalogue import CUSTOM, GAMES, GameType, game_with_key
from rps.cli import opponents
from rps.cli.friend_game import Visit, add_own_side, name_to_send
from rps.cli.host import LAST_PORT, USUAL_PORT
from rps.cli.options import Parser
from rps.console.prompt import Quit
from rps.network.connecting import Connector
from rps.network.connection import plain_code
from rps.network.protocol import GuestSide, Terms
from rps.savefile.resume import refuse_if_unwritable
from rps.support.errors import UserError
from rps.support.text import brief

# A name, an IPv4 address or an IPv6 address in brackets; and perhaps a port.
PLACE = re.compile(r"(?:([^:\[\]]+)|\[(.+)\])(?::([0-9]{1,5}))?")
EPILOG = """\
example:
  rps join 192.168.1.20:7877 k7m2-9xq4-d3fa-0wte --name Bo
"""


def run(arguments: list[str]) -> None:
    """Connect, hear what the game is, and play it."""
    connector, options = _parse(arguments)
    opponents.check_player(options.player, options)
    if options.save:
        refuse_if_unwritable(options.save)
    side = GuestSide(name_to_send(options), options.player == "human")
    with Visit(side, options) as visit:
        connector.start(visit.session, visit.terminal.interject)
        try:
            visit.wait_until(lambda: side.terms)
        except Quit:
            visit.refuse_offence()
            return
        assert side.terms
        # If this side cannot play that game, the host goes on waiting.
        game_type = _game_of(side.terms)
        visit.prepare(game_type)
        visit.session.do(lambda: side.accept(game_type.rulebook))
        visit.play()


def _game_of(terms: Terms) -> GameType:
    try:
        if terms.game == CUSTOM:
            return game_with_key(terms.rules)
        if terms.game in GAMES and GAMES[terms.game].moves:
            return GAMES[terms.game]
        why = f"there is no game of hands called {brief(terms.game)}"
    except ValueError as error:
        why = str(error)
    raise UserError(f"the host's game cannot be played: {why}")


def _parse(arguments: list[str]) -> tuple[Connector, Namespace]:
    parser = Parser("rps join", "Play a friend who has typed rps host. Paste "
                    "the line that they were shown. The\nsame line carries on "
                    "a match that was interrupted.", EPILOG)
    parser.add("place HOST:PORT",
               f"where they are (the port is {USUAL_PORT} by default)")
    parser.add("code CODE", "which lets you in", nargs="+")
    add_own_side(parser)
    options = parser.parse_intermixed_args(arguments)
    typed = options.place.strip("\"'\u201c\u201d")
    if typed.count(":") > 1 and "[" not in typed:  # IPv6, with no port
        typed = f"[{typed}]"
    place = PLACE.fullmatch(typed)
    if not place or int(place[3] or 0) > LAST_PORT:
        parser.error(f"{brief(options.place)} is not HOST:PORT")
    code = " ".join(options.code)
    try:
        return Connector(place[1] or place[2], int(place[3] or USUAL_PORT),
                         plain_code(code)), options
    except ValueError as why:
        raise UserError(f"{brief(code)} is not the code: {why}. Check it "
                        "against your friend's line.") from None
