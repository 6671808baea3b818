"""rps check: try bots out, before they are submitted or ranked."""

import json
from argparse import Namespace
from contextlib import closing

from rps.classroom.bots.bot import Bot
from rps.classroom.bots.checkup import Checkup
from rps.classroom.bots.options import RunOptions, whole_path
from rps.classroom.faults import missing_packages
from rps.classroom.play.workers import Workers, check_bots, cores
from rps.classroom.submissions.roster import gather, merged
from rps.classroom.submissions.who import use_sandbox
from rps.cli.options import Parser, describe_who
from rps.console.screen import GREEN, RED, YELLOW, paint, show
from rps.support.errors import UserError
from rps.support.text import counted, one_line

EPILOG = f"""\
{describe_who(human=False)}
examples:
  rps check mybot.py
  rps check submissions/ --game nim
  rps check download.zip --json
"""


def run(arguments: list[str]) -> None:
    """Check every bot, and fail if any does."""
    options = _parse(arguments)
    sandbox = use_sandbox([options.whos], options.game, options.sandbox)
    run_options = RunOptions(options.game, options.time, sandbox=sandbox,
                             platform=options.platform or "",
                             adapter=whole_path(options.adapter))
    roster = gather(options.whos, (), run_options)
    bots, checkups = roster.entrants, {}
    with closing(Workers(len(cores()))) as pool:
        for bot, checkup in zip(bots, check_bots(pool, bots, run_options,
                                                 options.seed or 0)):
            checkups[bot] = checkup
            if not options.json:
                _show(bot, checkup, is_brief=roster.has_a_folder)
    faults = [each.fault for each in checkups.values() if each.fault]
    if options.json:
        print(json.dumps([_as_json(*each) for each in checkups.items()],
                         indent=2))
    else:
        for note in merged(roster.notes):
            show(one_line(f"Note: {note}"))
        if len(checkups) > 1 and (missing := missing_packages(faults)):
            show(one_line(missing))
        if len(checkups) > 1 and not faults:
            print(f"All {len(checkups)} bots passed.")
    if faults:
        raise UserError(f"{len(faults)} of {counted(len(checkups), 'bot')} "
                        "failed")


def _parse(arguments: list[str]) -> Namespace:
    parser = Parser("rps check", "Try bots out, and say what is wrong with "
                    "any that fail.", EPILOG)
    parser.add("whos WHO", "a bot, or a folder of them", nargs="+")
    parser.add_game()
    parser.add_bot_options("another seed gives other matches (default: 0)")
    parser.add_class_options()
    parser.add("--json", "print a list of objects, for an autograder")
    return parser.parse_intermixed_args(arguments)


def _show(bot: Bot, checkup: Checkup, is_brief: bool) -> None:
    title = one_line(bot.title)
    fault, findings = checkup.fault, checkup.findings
    warnings = [f"{paint('Warning', YELLOW)}: {one_line(warning)}"
                for warning in findings.warnings]
    if findings.plays_like:
        title += f" plays like {findings.plays_like}"
    if fault:
        lines = [f"{paint('FAIL', RED)} {title}", str(fault),
                 *(f"  {line}" for line in fault.detail_lines()), *warnings]
    elif is_brief:
        title += ", and" if findings.plays_like else ""
        verdict = f"{paint('PASS', GREEN)} {title} {findings.headline}."
        lines = [" ".join([verdict, *warnings])]
    else:
        speed = f"{1000 * checkup.seconds_a_move:.3f} ms a move"
        lines = [f"{paint('PASS', GREEN)} {title}, {speed}", *findings.table,
                 *map(one_line, findings.remarks), *warnings]
    show("\n  ".join(lines))
    print(end="" if is_brief else "\n", flush=True)


def _as_json(bot: Bot, checkup: Checkup) -> dict[str, object]:
    fault, findings = checkup.fault, checkup.findings
    return {"name": bot.name, "student": bot.student and bot.student.name,
            "format": bot.format, "passed": fault is None,
            "fault": fault and str(fault), "kind": fault and fault.kind,
            "details": fault and fault.details,
            "result": findings.headline or None,
            "plays_like": findings.plays_like,
            "warnings": findings.warnings, "remarks": findings.remarks}
