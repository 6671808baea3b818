"""The standings of a class of any size, with no match really played."""

from random import Random

from rps.bots.faults import Fault
from rps.bots.games.base import Totals
from rps.bots.runner.bot import BuiltInBot, Student
from rps.classroom.play.bot_match import MatchResult
from rps.classroom.play.schedule import Schedule, pairings
from rps.classroom.play.settings import checked_settings
from rps.classroom.results.folder import results_files
from rps.classroom.results.grades import grade
from rps.classroom.results.standings import Standings
from rps.classroom.submissions.roster import Roster


def entrant(name, student=None, fault="", is_late=False):
    """Make a bot. With no `student`, the first part of its name is one."""
    return BuiltInBot(
        name=name, player=name, student=student or Student(name.split("/")[0]),
        is_late=is_late,
        fault=Fault("exception", f"{name}.py, line 3", fault,
                    f"{name}.py\n    secret()") if fault else None)


def published(strengths, matches=3, noise=0, notes=()):
    """Return the files, where each bot wins by its lead in strength."""
    rng, bots = Random(1), list(strengths)
    roster = Roster(bots, [], list(notes), True)
    schedule = Schedule(pairings(roster), matches)
    for match in schedule.unplayed():
        lead = round(5 * (strengths[match.one] - strengths[match.two])
                     + rng.gauss(0, noise))
        lead = max(-500, min(500, lead))
        schedule.record(match, MatchResult(
            ("", ""), None, Totals(500 + lead, 500 - lead, 0),
            may_vary=bool(noise)))
    standings = Standings(schedule, roster, checked_settings(
        "rps", 1000, None, matches, 1, None))
    return results_files(standings, grade(standings, bots), "submissions/")
