"""Deciding which matches to play, and which bots to disqualify.

Matches finish in an unpredictable order, which must not affect the standings.
So bots are disqualified only after the results have been read in the
schedule's fixed order.

A broken bot can make its opponent fail too. A bot is not disqualified for a
fault that a broken opponent may have caused.
"""

from collections.abc import Iterator
from itertools import combinations, count, product

from rps.bots.faults import Fault
from rps.bots.runner.bot import Bot
from rps.bots.runner.run_options import RunOptions
from rps.classroom.play.bot_match import Key, MatchResult, PlannedMatch
from rps.classroom.submissions.roster import Roster

Pairing = tuple[Bot, Bot]
# One step of a playoff. It maps the names of two bots to the total number of
# matches that they must have played by the end of that step.
Stage = dict[tuple[str, str], int]


def pairings(roster: Roster) -> list[Pairing]:
    """Return the pairs of bots that play each other, in a fixed order.

    Each entrant plays the bots that were named with --against, or every other
    entrant if there are none. Two bots by the same student are never paired.
    """
    def order(bot: Bot) -> tuple[str, str]:
        return bot.seed_name, bot.name

    pairs = (product(roster.entrants, roster.opponents) if roster.opponents
             else combinations(roster.entrants, 2))
    authors = roster.authors()
    distinct = {(min(pair, key=order), max(pair, key=order)) for pair in pairs}
    return sorted(((one, two) for one, two in distinct if one == two
                   or authors.get(one.name) != authors.get(two.name)),
                  key=lambda pair: [*map(order, pair)])


class Schedule:
    """Lists a tournament's matches, and holds the results so far."""

    def __init__(self, pairs: list[Pairing], matches: int) -> None:
        self.pairs, self.matches = pairs, matches
        self.results: dict[Key, MatchResult] = {}
        self.faults = {bot.name: bot.fault for pair in pairs for bot in pair
                       if bot.fault}
        # When the playoff gives a pair of bots extra matches, this records the
        # pair's new total.
        self.lengths: Stage = {}
        # The bots that failed for the first time in the playoff.
        self.dropouts: dict[str, Fault] = {}
        # The bots that have failed, but are not yet disqualified. Each name
        # maps to (the fault, the opponent in the match where the bot failed).
        self._suspects: dict[str, tuple[Fault, str]] = {}

    def length(self, one: Bot, two: Bot) -> int:
        """Return the number of matches that two bots must play.

        This includes extra matches from the playoff, unless either bot failed
        during the playoff.
        """
        if one.name in self.dropouts or two.name in self.dropouts:
            return self.matches
        return self.lengths.get((one.name, two.name), self.matches)

    def extend(self, stage: Stage) -> None:
        """Set how many matches each pair in `stage` must play in total."""
        for (one, two), matches in stage.items():
            self.lengths[one, two] = self.lengths[two, one] = matches

    def is_complete(self) -> bool:
        """Return True if no match is left to play.

        As a side effect, this disqualifies the bots that have failed.
        """
        while next(self.unplayed(), None) is None:
            if not self._suspects:
                return True
            # Disqualify each bot that has failed, unless its opponent may have
            # caused the fault and has also failed. The last bot to fail is
            # always disqualified, because it cannot have played a bot that had
            # already failed. So the `while` loop cannot run for ever.
            ruled_out = self.dropouts if self.lengths else self.faults
            for name, (fault, other) in self._suspects.items():
                if (not fault.provoked or other == name
                        or other not in self._suspects):
                    ruled_out[name] = fault
        return False

    def unplayed(self) -> Iterator[PlannedMatch]:
        """Yield each match that has no result, skipping failed bots."""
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
        """Yield the unplayed matches in batches, each for one pair of bots.

        If either bot is slow to start, a batch has up to `size` matches, so
        that the bots need to start only once. Otherwise a batch has one match.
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
        """Return the pairs in which neither bot is disqualified."""
        return [(one, two) for one, two in self.pairs
                if one.name not in self.faults and two.name not in self.faults]

    def _in_order(self) -> Iterator[PlannedMatch]:
        pairs = self.pairs
        for number in count(1):
            pairs = [pair for pair in pairs if self.length(*pair) >= number]
            if not pairs:
                return
            yield from (PlannedMatch(one, two, number) for one, two in pairs)
