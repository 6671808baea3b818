"""rps check: try bots out, before they are handed in or ranked."""

from contextlib import closing

from rps.bots.checkup import (
    POSITIONS,
    ROUNDS,
    NimCheckup,
    RpsCheckup,
    check_up,
)
from rps.bots.entrant import Entrant
from rps.bots.faults import Fault
from rps.cli.options import Parser, describe_who
from rps.cli.terminal import say
from rps.console.colour import GREEN, RED, YELLOW, paint
from rps.console.text import counted, one_line
from rps.errors import Refusal
from rps.tournament.entries import gather
from rps.tournament.workers import Workers, cores

EPILOG = f"""\
{describe_who("rps", human=False)}
examples:
  rps check mybot.py
  rps check submissions/ --game nim
"""


def run(arguments: list[str]) -> None:
    """Check every bot, and fail if any does."""
    parser = Parser("check", "Try bots out, and say what is wrong with any "
                    "that fail.", EPILOG)
    parser.add_argument("whos", metavar="WHO", nargs="+",
                        help="a bot, or a folder of them")
    parser.add_game()
    parser.add_time()
    options = parser.parse_intermixed_args(arguments)
    entrants, _, notes = gather(options.whos, (), options.game, options.time)
    failed = 0
    with closing(Workers(len(cores()))) as pool:
        checkups = [pool.submit(check_up, entrant, options.game, options.time)
                    for entrant in entrants]
        for entrant, checkup in zip(entrants, checkups):
            failed += isinstance(checkup.result(), Fault)
            _show(entrant, checkup.result())
    for note in notes:
        say(f"Note: {note}")
    if failed:
        raise Refusal(f"{failed} of {counted(len(entrants), 'bot')} failed")
    if len(entrants) > 1:
        print(f"All {len(entrants)} bots passed.")


def _show(entrant: Entrant, checkup: RpsCheckup | NimCheckup | Fault) -> None:
    kind = entrant.format and f" ({entrant.format})"
    title = one_line(entrant.name + kind)
    if isinstance(checkup, Fault):
        print(paint("FAIL", RED), title)
        say(str(checkup), indent=2)
        for line in checkup.detail_lines():
            print(f"    {line}")
    else:
        print(paint("PASS", GREEN),
              f"{title}, {1000 * checkup.seconds_a_move:.3f} ms a move")
        if isinstance(checkup, NimCheckup):
            _show_nim(checkup)
        else:
            _show_rps(checkup)
    print(flush=True)


def _show_rps(checkup: RpsCheckup) -> None:
    print(f"  {ROUNDS:,} rounds against   wins  losses  draws")
    for name, (wins, losses, draws, _) in checkup.summaries.items():
        print(f"    {name:<18}{wins:>7}{losses:>8}{draws:>7}")
    if checkup.only_move:
        print(f"  {paint('Warning', YELLOW)}: it is stuck on one move, and "
              f"always plays {checkup.only_move}.")


def _show_nim(checkup: NimCheckup) -> None:
    say(f"Its move is legal in all {len(POSITIONS)} positions of 3-5-7.", 2)
    say(f"It finds a winning move in {checkup.winnable - len(checkup.missed)} "
        f"of {checkup.winnable} winnable positions.", 2)
    if checkup.missed:
        rows, played, winning = min(checkup.missed,
                                    key=lambda miss: sum(miss[0]))
        say(f"One it missed: at {rows} it played {tuple(played)}, but "
            f"{tuple(winning)} wins.", 2)
