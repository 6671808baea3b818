"""rps host: wait for a friend on another computer, and play them."""

from argparse import Namespace

from rps.catalogue import CUSTOM, choose_game
from rps.cli import seating
from rps.cli.friend_game import add_own_side, visit
from rps.cli.options import Parser, whole
from rps.console.screen import show
from rps.network.meeting import Host
from rps.savefile.resume import refuse_if_unwritable
from rps.savefile.saved_game import SavedGame
from rps.support.advice import rps_command

USUAL_PORT, LAST_PORT = 7877, 65535
EPILOG = """\
examples:
  rps host --name Ann --best-of 5
  rps host --game well.txt --player mybot.py --rounds 1000
"""


def run(arguments: list[str]) -> None:
    """Show the line for the friend to paste, and play when they have."""
    options = _parse(arguments)
    game_type = choose_game(options.game)
    rulebook = game_type.rulebook
    # Any mistake of the host's should show before a friend is kept waiting.
    with seating.one_player(options.player, game_type, options, None, 1):
        if options.save:
            SavedGame(options.save, rulebook).read()
            refuse_if_unwritable(options.save)
    host = Host(options.listen.strip("[]"), options.port)
    command = "rps" if rps_command() == "rps" else "python3 -m rps"
    show("Waiting for your friend. Send them this line:")
    print(f"  {command} join {host.place} {host.code}", flush=True)
    with visit(host, options) as this:
        this.introduce()
        if game_type.name == CUSTOM:
            for rule in game_type.key.splitlines():
                this.link.send("rule", text=rule)
        this.link.send("start", game=game_type.name, lead=options.lead or 0,
                       rounds=options.rounds or 0,
                       best_of=options.best_of or 0)
        this.play(game_type)


def _parse(arguments: list[str]) -> Namespace:
    parser = Parser("rps host", "Play a friend on another computer. Neither "
                    "of you can cheat.", EPILOG)
    parser.add("--listen ADDRESS", "where to wait (default: at all of this "
               "computer's addresses)", default="")
    parser.add("--port N", "or 0 for any free one (default: %(default)s)",
               type=whole, default=USUAL_PORT)
    parser.add_game()
    parser.add_endings()
    add_own_side(parser)
    options = parser.parse_args(arguments)
    parser.check_endings(options)
    if not 0 <= options.port <= LAST_PORT:
        parser.error(f"a port is from 0 to {LAST_PORT}")
    return options
