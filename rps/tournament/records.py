"""The matches that count for each entrant, from its own side."""

from collections import defaultdict

from rps.games.kind import Kind, Totals
from rps.handins.roster import Roster
from rps.tournament.match import Match
from rps.tournament.playoff import Scores
from rps.tournament.schedule import Schedule

Records = dict[str, dict[str, list[Totals]]]  # by entrant, opponent and match


def records_of(schedule: Schedule, roster: Roster) -> Records:
    """Read a schedule that is complete."""
    entrants = {bot.name for bot in roster.entrants}
    opponents = {bot.name for bot in roster.field} or entrants
    records: Records = defaultdict(dict)
    for one, two in schedule.working_pairs():
        matches = [schedule.results[Match(one, two, number).key].totals
                   for number in range(1, schedule.length(one, two) + 1)]
        if two.name in entrants and one.name in opponents:
            records[two.name][one.name] = [totals.for_opponent()
                                           for totals in matches]
        if one.name in entrants and two.name in opponents:
            records[one.name][two.name] = matches
    return records


def scores_of(records: Records, kind: Kind) -> Scores:
    """Score each match."""
    return {name: {opponent: list(map(kind.score, matches))
                   for opponent, matches in record.items()}
            for name, record in records.items()}
