"""Who plays whom, and which bots are out.

Matches finish in any order, and a working bot may trip over a broken one.
Neither may show in the standings. So a bot is ruled out only by reading known
results in the schedule's own order, and a fault that a broken opponent may
have provoked is not held against it.
"""

from collections.abc import Iterator
from itertools import combinations, count, product

from rps.bots.faults import Fault
from rps.bots.runner.bot import Bot
from rps.bots.runner.run_options import RunOptions
from rps.classroom.play.bot_match import Key, MatchResult, PlannedMatch
from rps.classroom.submissions.roster import Roster

Pairing = tuple[Bot, Bot]
Stage = dict[tuple[str, str], int]  # the matches that pairings must reach


def pairings(roster: Roster) -> list[Pairing]:
    """Pair everyone, or entrants with a field, whatever order they came in.

    A student's own bots do not meet.
    """
    def order(bot: Bot) -> tuple[str, str]:
        return bot.seed_name, bot.name

    pairs = (product(roster.entrants, roster.field) if roster.field
             else combinations(roster.entrants, 2))
    authors = roster.authors()
    distinct = {(min(pair, key=order), max(pair, key=order)) for pair in pairs}
    return sorted(((one, two) for one, two in distinct if one == two
                   or authors.get(one.name) != authors.get(two.name)),
                  key=lambda pair: [*map(order, pair)])


class Schedule:
    """Every match among the bots that work, and the `results` so far."""

    def __init__(self, pairs: list[Pairing], matches: int) -> None:
        self.pairs, self.matches = pairs, matches
        self.results: dict[Key, MatchResult] = {}
        self.faults = {bot.name: bot.fault for pair in pairs for bot in pair
                       if bot.fault}
        self.lengths: Stage = {}  # of the pairings that a playoff extends
        self.dropouts: dict[str, Fault] = {}  # that first failed in those
        self._suspects: dict[str, tuple[Fault, str]] = {}  # and the opponent

    def length(self, one: Bot, two: Bot) -> int:
        """Count the matches of a pairing. A dropout's are as they began."""
        if one.name in self.dropouts or two.name in self.dropouts:
            return self.matches
        return self.lengths.get((one.name, two.name), self.matches)

    def extend(self, stage: Stage) -> None:
        """Give some pairings more matches."""
        for (one, two), matches in stage.items():
            self.lengths[one, two] = self.lengths[two, one] = matches

    def is_complete(self) -> bool:
        """Rule out whom the results allow, and say if nothing is missing."""
        while next(self.unplayed(), None) is None:
            if not self._suspects:
                return True
            # The last suspect is always ruled out, so this loop ends.
            ruled_out = self.dropouts if self.lengths else self.faults
            for name, (fault, other) in self._suspects.items():
                if (not fault.provoked or other == name
                        or other not in self._suspects):
                    ruled_out[name] = fault
        return False

    def unplayed(self) -> Iterator[PlannedMatch]:
        """Go through the schedule once, leaving out any bot that fails."""
        self._suspects = {}
        for match in self._in_order():
            if any(bot.name in self._suspects or bot.name in self.faults
                   for bot in (match.one, match.two)):
                continue
            if match.key in self.results:
                self.record(match, self.results[match.key])
            else:
                yield match

    def batches(self, size: int,
                options: RunOptions) -> Iterator[list[PlannedMatch]]:
        """Give what is unplayed, up to `size` of one pairing at a time.

        Only bots that are slow to start play several matches in a row.
        """
        given: set[Key] = set()
        for first in self.unplayed():
            one, two, number = first
            if first.key not in given:
                is_slow = (one.is_slow_to_start(options)
                           or two.is_slow_to_start(options))
                last = min(number + size - 1 if is_slow else number,
                           self.length(one, two))
                matches = (PlannedMatch(one, two, each)
                           for each in range(number, last + 1))
                batch = [match for match in matches
                         if match.key not in self.results]
                given.update(match.key for match in batch[1:])
                yield batch

    def record(self, match: PlannedMatch, result: MatchResult) -> None:
        self.results[match.key] = result
        if result.fault:
            is_first = result.culprit == match.one.name
            other = match.two if is_first else match.one
            self._suspects.setdefault(result.culprit,
                                      (result.fault, other.name))

    def working_pairs(self) -> list[Pairing]:
        """Return the pairings in which neither bot is ruled out."""
        return [(one, two) for one, two in self.pairs
                if one.name not in self.faults and two.name not in self.faults]

    def _in_order(self) -> Iterator[PlannedMatch]:
        pairs = self.pairs
        for number in count(1):
            pairs = [pair for pair in pairs if self.length(*pair) >= number]
            if not pairs:
                return
            yield from (PlannedMatch(one, two, number) for one, two in pairs)
