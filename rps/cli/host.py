"""rps host: wait for a friend on another computer, and play them."""

import socket
import sys
from argparse import Namespace
from ipaddress import ip_address

from rps.catalogue import CUSTOM, choose_game
from rps.cli.friend_game import Visit, add_own_side, name_to_send
from rps.cli.options import Parser, whole
from rps.console.screen import show
from rps.match import Ending
from rps.network.addresses import own_addresses
from rps.network.connecting import Listener
from rps.network.protocol import HostSide, Terms
from rps.support.advice import rps_command
from rps.support.text import one_line

USUAL_PORT, LAST_PORT = 7877, 65535
SHOWS_ADDRESSES = {"win32": "ipconfig", "linux": "ip address"}
EPILOG = """\
examples:
  rps host --name Ann --best-of 5
  rps host --game well.txt --player mybot.py --rounds 1000
"""


def run(arguments: list[str]) -> None:
    """Show the line for the friend to paste, and play when they have."""
    options = _parse(arguments)
    game_type = choose_game(options.game)
    terms = Terms(game_type.name,
                  game_type.key if game_type.name == CUSTOM else "",
                  Ending(options.rounds, options.best_of, options.lead))
    side = HostSide(name_to_send(options), options.player == "human", terms,
                    game_type.rulebook)
    with Visit(side, options) as visit:
        visit.prepare(game_type)
        listener = Listener(options.listen.strip("[]"), options.port)
        _show_invitation(listener)
        listener.start(visit.session, visit.terminal.interject)
        visit.play()


def _show_invitation(listener: Listener) -> None:
    """Show a line to join with for each address that is being served."""
    bound, port = listener.socket.getsockname()[:2]
    program = "rps" if rps_command() == "rps" else "python3 -m rps"

    def line_for(address: object) -> str:
        place = f"{address}:{port}"
        if ":" in str(address):  # zsh takes bare brackets for a pattern
            place = f'"[{address}]:{port}"'
        return f"  {program} join {place} {listener.code}"

    # These lines are printed whole, as they are to be copied.
    if ip_address(bound).is_loopback:
        show("Waiting for a guest on this computer, or in an ssh tunnel. They "
             "type:")
        print(line_for(bound))
    elif not ip_address(bound).is_unspecified:
        show("Waiting for your friend. Send them this line:")
        print(line_for(bound))
    elif addresses := [each for each in own_addresses() if each.ip.version == 4
                       or listener.socket.family == socket.AF_INET6]:
        show("Waiting for your friend. Send them the line for a network that "
             "you share.")
        for interface, address in addresses:
            if interface:
                print(f"On {one_line(interface)} (IPv{address.version}):")
            print(line_for(address))
    else:
        show("Waiting for your friend, but rps cannot find this computer's "
             "address. Check that it is on a network, and look the address up "
             f"with {SHOWS_ADDRESSES.get(sys.platform, 'ifconfig')}. Then put "
             "it in this line:")
        print(line_for("ADDRESS"))
    sys.stdout.flush()


def _parse(arguments: list[str]) -> Namespace:
    parser = Parser("rps host", "Play a friend on another computer. Neither "
                    "of you can see a move early.", EPILOG)
    parser.add("--listen ADDRESS", "where to wait (default: at all of this "
               "computer's addresses)", default="")
    parser.add("--port N", "or 0 for any free one (default: %(default)s)",
               type=whole, default=USUAL_PORT)
    parser.add_game(has_nim=False)
    parser.add_endings()
    add_own_side(parser)
    options = parser.parse_args(arguments)
    parser.check_endings(options)
    if not 0 <= options.port <= LAST_PORT:
        parser.error(f"a port is from 0 to {LAST_PORT}")
    return options
