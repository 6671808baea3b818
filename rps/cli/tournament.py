"""rps tournament: play bots against each other, and rank them."""

from argparse import Namespace
from pathlib import Path

from rps.classroom.play.cluster import ClusterFailed
from rps.classroom.play.playoff import MAX_GROWTH, MIN_MATCHES
from rps.classroom.play.progress_display import ProgressDisplay
from rps.classroom.play.settings import MIN_MATCHES_PER_PAIR, checked_settings
from rps.classroom.results.folder import describe_written
from rps.classroom.results.standings import Standings, aligned
from rps.classroom.submissions.finder import use_sandbox
from rps.classroom.tournament_steps import Tournament
from rps.cli.options import Parser, describe_bots, nim_rows, positive_number
from rps.cli.streams import print_error
from rps.console.screen import show
from rps.support.errors import UserError, require
from rps.support.text import one_line

EPILOG = f"""\
{describe_bots()}\
  roshambo              all 43 competition bots
Each other --game has its own built-in players: see rps nim --help.

examples:
  rps tournament submissions/ --out results/
  rps tournament download.zip --playoff --out results/
  rps tournament submissions/ --game nim --rows 3,5,7 --rows 1,3,5,7
  rps tournament mybot.py --against adaptive roshambo:greenberg
"""


def run(arguments: list[str]) -> None:
    """Run a tournament, and show its standings."""
    options = _parse(arguments)
    settings = checked_settings(options.game, options.rounds, options.rows,
                                options.matches, options.seed, options.time,
                                options.adapter, options.platform)
    require("a tournament", "rich", "jinja2")
    settings = settings._replace(sandbox=use_sandbox(
        [options.entrants, options.against], settings.game, options.sandbox))
    advice = ("The same command carries on from here." if options.out
              else "With --out DIR, a tournament can be resumed.")
    try:
        with ProgressDisplay(options.playoff, bool(options.out)) as display:
            standings = Tournament(
                options.entrants, options.against, settings, display,
                playoff=options.playoff
            ).play(options.jobs, options.scheduler, options.out)
    except KeyboardInterrupt:
        print_error(f"stopped. {advice}")
        raise
    except ClusterFailed as failure:
        raise UserError(f"{failure}. {advice}") from None
    _show(standings)


def _show(standings: Standings) -> None:
    show(standings.heading())
    show(standings.settings.describe())
    for preface, rows in standings.tables():
        print()
        for line in preface:
            show(line)
        print(*aligned(standings.table(rows)), sep="\n")
    print()
    for line in standings.legend():
        show(line)
    for line in standings.playoff_result():
        show(f"\n{line}")
    sections = {"Not ranked, and counted for nobody:": standings.failures(),
                "Out of the running, but still ranked:":
                standings.playoff_failures(),
                "What played:": standings.who_plays, "Notes:": standings.notes}
    for title, lines in sections.items():
        if lines:
            print(f"\n{title}")
        for line in lines:
            show(f"  {one_line(line)}")
    if standings.notices or standings.files:
        print()
    for notice in standings.notices:
        show(one_line(notice))
    if standings.files:
        show(one_line(describe_written(standings.files)))


def _parse(arguments: list[str]) -> Namespace:
    parser = Parser("rps tournament", "Play every bot against every other, "
                    "and rank them.", EPILOG)
    parser.add("entrants WHO", "the entrants (default: the built-in players)",
               nargs="*", default=[])
    parser.add("--against WHO", "play only this fixed field", nargs="+",
               default=[], action="extend")
    parser.add_game()
    parser.add("--rounds N", "rounds a match (default: 1,000); for Nim, games "
               "from each opening (default: 100)", type=positive_number)
    parser.add("--rows 3,5,7", "a Nim opening; give it again for more",
               type=nim_rows, action="append")
    parser.add("--matches N", "matches a pairing (default: "
               f"{MIN_MATCHES_PER_PAIR}, and more in a small field)",
               type=positive_number)
    parser.add("--playoff", "play on among those who could be first, until "
               f"one is clearly best or they reach the cap: {MAX_GROWTH} "
               f"times --matches, and at least {MAX_GROWTH * MIN_MATCHES}")
    parser.add("--jobs N", "matches at once (default: one a core)",
               type=positive_number)
    parser.add_bot_options("repeat a tournament, if its bots take their "
                           "chance from the seed")
    parser.add_class_options()
    parser.add("--out DIR", "keep the results here, with grades, feedback and "
               "a report, and resume from them", type=Path)
    parser.add("--scheduler ADDRESS", "play the matches on this Dask cluster")
    return parser.parse_intermixed_args(arguments)
