"""rps check: try bots out, before they are handed in or ranked."""

from contextlib import closing

from rps.cli.options import Parser, describe_who
from rps.console.colour import GREEN, RED, paint
from rps.console.prose import say
from rps.console.text import counted, one_line
from rps.errors import Refusal
from rps.handins.roster import gather
from rps.host.faults import Fault
from rps.runner.bots import Bot
from rps.runner.checkup import Checkup, check_up
from rps.runner.terms import Terms
from rps.tournament.workers import Workers, cores

EPILOG = f"""\
{describe_who(human=False)}
examples:
  rps check mybot.py
  rps check submissions/ --game nim
"""


def run(arguments: list[str]) -> None:
    """Check every bot, and fail if any does."""
    parser = Parser("rps check", "Try bots out, and say what is wrong with "
                    "any that fail.", EPILOG)
    parser.add_argument("whos", metavar="WHO", nargs="+",
                        help="a bot, or a folder of them")
    parser.add_game()
    parser.add_time()
    options = parser.parse_intermixed_args(arguments)
    terms = Terms(options.game, options.time)
    bots, _, notes = gather(options.whos, (), terms)
    failed = 0
    with closing(Workers(len(cores()))) as pool:
        checkups = [pool.submit(check_up, bot, terms) for bot in bots]
        for bot, checkup in zip(bots, checkups):
            failed += isinstance(checkup.result(), Fault)
            _show(bot, checkup.result())
    for note in notes:
        say(f"Note: {note}")
    if failed:
        raise Refusal(f"{failed} of {counted(len(bots), 'bot')} failed")
    if len(bots) > 1:
        print(f"All {len(bots)} bots passed.")


def _show(bot: Bot, checkup: Checkup | Fault) -> None:
    kind = bot.format and f" ({bot.format})"
    title = one_line(bot.name + kind)
    warnings = list(bot.warnings)
    if isinstance(checkup, Fault):
        print(paint("FAIL", RED), title)
        say(str(checkup), indent=2)
        for line in checkup.detail_lines():
            print(f"    {line}")
    else:
        print(paint("PASS", GREEN),
              f"{title}, {1000 * checkup.seconds_a_move:.3f} ms a move")
        for line in checkup.findings.table:
            print(f"  {line}")
        for remark in checkup.findings.remarks:
            say(remark, indent=2)
        warnings += checkup.findings.warnings
    for warning in warnings:
        say(f"Warning: {warning}", indent=2)
    print(flush=True)
