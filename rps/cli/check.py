"""rps check: test bots before they are submitted or ranked."""

import json
from argparse import Namespace
from contextlib import closing

from rps.bots.faults import missing_packages
from rps.bots.games.base import Coaching
from rps.bots.runner.bot import Bot
from rps.bots.runner.checkup import Checkup
from rps.bots.runner.run_options import RunOptions, absolute_path
from rps.catalogue import choose_game
from rps.classroom.play.settings import check_count
from rps.classroom.play.workers import MAX_JOBS, Workers, check_bots, cores
from rps.classroom.results.folder import ResultsFolder, describe_written
from rps.classroom.results.marks import Marks, bases_worth_checking
from rps.classroom.submissions.finder import use_sandbox
from rps.classroom.submissions.roster import (
    Roster,
    gather,
    gather_student,
    merge_notes,
)
from rps.cli.options import Parser, describe_bots, positive_number
from rps.cli.streams import print_error
from rps.console.screen import GREEN, RED, YELLOW, paint, show
from rps.support.errors import UserError
from rps.support.text import counted, one_line

EPILOG = f"""\
{describe_bots()}
examples:
  rps check mybot.py
  rps check submissions/ --game nim
  rps check download.zip --out marks/
  rps check download.zip --student ann
"""


def run(arguments: list[str]) -> None:
    """Check every bot, and raise UserError if any of them fails."""
    options = _parse(arguments)
    game = choose_game(options.game).key
    sandbox = use_sandbox([options.bots], game, options.sandbox)
    run_options = RunOptions(game, options.time, sandbox=sandbox,
                             platform=options.platform or "",
                             adapter=absolute_path(options.adapter))
    if options.student is None:
        roster = gather(options.bots, (), run_options)
    else:
        roster = gather_student(options.bots, options.student, run_options)
    folder = ResultsFolder(options.out, "check") if options.out else None
    checkups, base_checkups = _check_all(roster, run_options, options)
    marks = Marks(checkups, base_checkups, run_options.game_type)
    faults = [each.fault for each in checkups.values() if each.fault]
    if options.json:
        print(json.dumps([_as_json(*each) for each in checkups.items()],
                         indent=2))
    else:
        notes = merge_notes(roster.notes) + roster.identical_source_notices()
        for note in notes:
            show(one_line(f"Note: {note}"))
        if len(checkups) > 1 and (missing := missing_packages(faults)):
            show(one_line(missing))
        if len(checkups) > 1 and not faults:
            print(f"All {len(checkups)} bots passed.")
    if folder:
        is_whole_class = options.student is None
        folder.keep_grades_if_missing(marks.bots, is_whole_class)
        folder.write(marks.files() if is_whole_class
                     else marks.files_among(roster.classmates, folder.path))
        # With --json, standard output must contain nothing but the JSON.
        show_notice = print_error if options.json else show
        for notice in folder.notices:
            show_notice(one_line(notice))
        if folder.written and not options.json:
            show(one_line(describe_written(folder.written)))
    tally = "" if options.json else marks.tally()
    if faults:
        suffix = f". {tally}" if tally else ""
        raise UserError(f"{len(faults)} of {counted(len(checkups), 'bot')} "
                        f"failed{suffix}")
    if tally:
        print(tally)


def _check_all(roster: Roster, run_options: RunOptions, options: Namespace
               ) -> tuple[dict[Bot, Checkup], dict[Bot, Checkup]]:
    """Check each bot, and print its result unless --json was given.

    Return two dictionaries of results: the first for the bots, and the second
    for their base classes, which can also earn marks.
    """
    # A coached bot plays extra matches, so that its author can get advice. To
    # save time with a class of students, do not coach their basic players
    # (rock, random, reflect and cycle), which need no advice. With --json,
    # coach every bot, because the JSON reports those extra matches.
    coaching = Coaching.ALL
    if roster.is_a_class and not options.json:
        coaching = Coaching.OWN_STRATEGIES
    is_brief = roster.has_a_folder and options.student is None
    bases = bases_worth_checking(roster.bases, roster.entrants)
    seed, checkups = options.seed or 0, {}
    with closing(Workers(options.jobs or len(cores()))) as pool:
        for bot, checkup in zip(roster.entrants, check_bots(
                pool, roster.entrants, run_options, seed, coaching)):
            checkups[bot] = checkup
            if not options.json:
                _show(bot, checkup, is_brief)
        return checkups, dict(zip(bases, check_bots(
            pool, bases, run_options, seed, Coaching.NONE)))


def _parse(arguments: list[str]) -> Namespace:
    parser = Parser("rps check", "Try bots out, and say what is wrong with "
                    "any that fail.", EPILOG)
    parser.add("bots WHO", "a bot, or a folder of them", nargs="+")
    parser.add("--student NAME", "check only this student of a class, exactly "
               "as they are checked with the others")
    parser.add_game()
    parser.add("--jobs N", "bots at once (default: one a core)",
               type=positive_number)
    parser.add_bot_options("another seed gives other matches (default: 0)")
    parser.add_class_options()
    parser.add("--out DIR", "write students.csv and feedback/ here, to mark "
               "each student's rock, random, reflect and cycle players")
    parser.add("--json", "print a list of objects, for an autograder")
    options = parser.parse_intermixed_args(arguments)
    if options.jobs:
        check_count("jobs", options.jobs, MAX_JOBS)
    return options


def _show(bot: Bot, checkup: Checkup, is_brief: bool) -> None:
    """Print a bot's result, on one line if it passed and `is_brief` is set."""
    title = one_line(bot.title)
    fault, findings = checkup.fault, checkup.findings
    warnings = [f"{paint('Warning', YELLOW)}: {one_line(warning)}"
                for warning in findings.warnings]
    if findings.likeness:
        title += f" {findings.likeness}"
    if fault:
        lines = [f"{paint('FAIL', RED)} {title}", str(fault),
                 *(f"  {line}" for line in fault.detail_lines()), *warnings]
    elif is_brief:
        if findings.headline:
            title += ", and " if findings.plays_like else " "
        verdict = f"{paint('PASS', GREEN)} {title}{findings.headline}."
        lines = [" ".join([verdict, *warnings])]
    else:
        speed = f"{1000 * checkup.seconds_a_move:.3f} ms a move"
        lines = [f"{paint('PASS', GREEN)} {title}, {speed}", *findings.table,
                 *map(one_line, findings.remarks), *warnings]
    show("\n  ".join(lines))
    print(end="" if is_brief else "\n", flush=True)


def _as_json(bot: Bot, checkup: Checkup) -> dict[str, object]:
    fault, findings = checkup.fault, checkup.findings
    return {"name": bot.name,
            "student": bot.student.name if bot.student else None,
            "format": bot.format, "passed": fault is None,
            "fault": str(fault) if fault else None,
            "kind": fault.kind if fault else None,
            "details": fault.details if fault else None,
            "result": findings.headline or None,
            "plays_like": findings.plays_like,
            "backwards": findings.is_backwards,
            "warnings": findings.warnings, "remarks": findings.remarks}
