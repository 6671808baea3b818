"""rps host: wait for a friend on another computer, and play them."""

import socket
import sys
from argparse import Namespace
from ipaddress import ip_address

from rps.catalogue import CUSTOM, choose_game
from rps.cli.friend_game import (
    MatchSeries,
    add_local_player_options,
    name_to_send,
)
from rps.cli.options import Parser, whole_number
from rps.console.screen import show
from rps.match import Ending
from rps.network.addresses import own_addresses
from rps.network.connecting import Listener
from rps.network.protocol import HostSide, Terms
from rps.support.advice import rps_command
from rps.support.text import one_line

DEFAULT_PORT = 7877
MAX_PORT = 65535
# The shell command that lists a computer's network addresses, by platform.
ADDRESS_COMMANDS = {"win32": "ipconfig", "linux": "ip address"}
EPILOG = """\
examples:
  rps host --name Ann --best-of 5
  rps host --game well.txt --player mybot.py --rounds 1000
"""


def run(arguments: list[str]) -> None:
    """Print the command that the friend must run, and play once they join."""
    options = _parse(arguments)
    game_type = choose_game(options.game)
    terms = Terms(game_type.name,
                  game_type.key if game_type.name == CUSTOM else "",
                  Ending(options.rounds, options.best_of, options.lead))
    side = HostSide(name_to_send(options), options.player == "human", terms,
                    game_type.rulebook)
    with MatchSeries(side, options) as series:
        series.prepare(game_type)
        listener = Listener(options.listen.strip("[]"), options.port)
        _show_invitation(listener)
        listener.start(series.session, series.terminal.interject)
        series.play()


def _show_invitation(listener: Listener) -> None:
    """Print an `rps join` command for each address that the host is using."""
    bound, port = listener.socket.getsockname()[:2]
    program = "rps" if rps_command() == "rps" else "python3 -m rps"

    def join_command(address: object) -> str:
        host_and_port = f"{address}:{port}"
        if ":" in str(address):
            # An IPv6 address goes in brackets. The quotes stop zsh from
            # treating the brackets as a filename pattern.
            host_and_port = f'"[{address}]:{port}"'
        return f"  {program} join {host_and_port} {listener.code}"

    # Each join command is written with print(). show() would wrap a long
    # command, making it hard to copy.
    if ip_address(bound).is_loopback:
        show("Waiting for a guest on this computer, or in an ssh tunnel. They "
             "type:")
        print(join_command(bound))
    elif not ip_address(bound).is_unspecified:
        show("Waiting for your friend. Send them this line:")
        print(join_command(bound))
    elif addresses := [each for each in own_addresses() if each.ip.version == 4
                       or listener.socket.family == socket.AF_INET6]:
        show("Waiting for your friend. Send them the line for a network that "
             "you share.")
        for interface, address in addresses:
            if interface:
                print(f"On {one_line(interface)} (IPv{address.version}):")
            print(join_command(address))
    else:
        show("Waiting for your friend, but rps cannot find this computer's "
             "address. Check that it is on a network, and look the address up "
             f"with {ADDRESS_COMMANDS.get(sys.platform, 'ifconfig')}. Then "
             "put it in this line:")
        print(join_command("ADDRESS"))
    sys.stdout.flush()


def _parse(arguments: list[str]) -> Namespace:
    parser = Parser("rps host", "Play a friend on another computer. Neither "
                    "of you can see a move early.", EPILOG)
    parser.add("--listen ADDRESS", "where to wait (default: at all of this "
               "computer's addresses)", default="")
    parser.add("--port N", "or 0 for any free one (default: %(default)s)",
               type=whole_number, default=DEFAULT_PORT)
    parser.add_game(has_nim=False)
    parser.add_endings()
    add_local_player_options(parser)
    options = parser.parse_args(arguments)
    parser.check_endings(options)
    if not 0 <= options.port <= MAX_PORT:
        parser.error(f"a port is from 0 to {MAX_PORT}")
    return options
