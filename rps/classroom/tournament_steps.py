"""The steps of a tournament, from finding the bots to writing the grades."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from math import ceil
from secrets import randbelow

from rps.bots.games.base import Coaching
from rps.bots.runner.checkup import Checkup
from rps.bots.runner.sandbox import check_hidden
from rps.catalogue import GameKey
from rps.classroom.play.bot_match import MatchResult, PlannedMatch
from rps.classroom.play.cluster import Cluster
from rps.classroom.play.playoff import Playoff
from rps.classroom.play.progress_display import ProgressListener, Status
from rps.classroom.play.schedule import Schedule, pairings
from rps.classroom.play.scores import Scoreboard
from rps.classroom.play.settings import Settings, check_count, default_matches
from rps.classroom.play.workers import (
    MAX_JOBS,
    Workers,
    check_bots,
    cores,
    play_matches,
)
from rps.classroom.results.folder import ResultsFolder, results_files
from rps.classroom.results.grades import grade
from rps.classroom.results.journal import JournalWriter, Results
from rps.classroom.results.standings import Standings
from rps.classroom.results.version_check import VersionCheck
from rps.classroom.submissions.examine import Note
from rps.classroom.submissions.finder import Who
from rps.classroom.submissions.roster import Roster, gather
from rps.rules_file.stored import read_stored
from rps.support.advice import command_line
from rps.support.errors import UserError

# The maximum number of matches to give a worker at once. No result is stored
# until all of them have ended, so an interruption can lose them all.
MAX_BATCH_MATCHES = 10
NO_SANDBOX = ("The bots ran with no sandbox, so with the same access to files "
              "as you.")


class Tournament:
    """Runs a tournament.

    `whos` gives the entrants, as names, paths, commands or Python classes. If
    `against` gives any bots, the entrants play those bots instead of each
    other.
    """

    def __init__(self, whos: Sequence[Who], against: Sequence[Who],
                 settings: Settings, listener: ProgressListener | None = None,
                 *, playoff: bool = False) -> None:
        self._whos, self._against = whos, against
        self._settings = settings
        self._listener = listener or ProgressListener()
        # Keep `playoff` out of `settings`, which are saved with the results,
        # so that the user can add a playoff to a finished tournament.
        self._has_playoff = playoff
        self._played = 0
        self._journal: JournalWriter | None = None
        self._notices: list[str] = []

    def play(self, jobs: int | None, scheduler: str | None,
             out: str | os.PathLike[str] | None) -> Standings:
        """Play the tournament, and return the standings.

        `out` is the results folder, if any. Matches that are already stored
        there are not played again.
        """
        if jobs is not None:
            check_count("jobs", jobs, MAX_JOBS)
        self._is_on_a_cluster = bool(scheduler)
        if self._settings.sandbox and out is not None:
            check_hidden(os.path.expanduser(out))
        self._gather({})
        _check_enough(self._schedule)
        with ExitStack() as stack:
            self._pool: Workers | Cluster = stack.enter_context(closing(
                Cluster(scheduler, self._listener.tell) if scheduler
                else Workers(jobs or len(cores()))))
            folder = None if out is None else ResultsFolder(out)
            if folder:
                self._journal = JournalWriter(folder.path, stack)
            self._begin()
            self._play_all()
            self._replay_what_changed()
            # Raise an error if no pair of working bots is left, so that we do
            # not overwrite the last run's grades with empty ones.
            _check_enough(self._schedule)
            standings = Standings(self._schedule, self._roster, self._settings,
                                  self._playoff)
            standings.notices += self._notices
            standings.notices += self._roster.identical_source_notices()
            if not self._settings.sandbox and any(
                    bot.path or bot.command for bot in self._roster.bots):
                standings.notices.append(NO_SANDBOX)
            if folder:
                standings.checkups = self._check_bots()
                grades = grade(standings, self._roster.entrants)
                folder.keep_grades_if_missing(
                    {each.student: each.bots for each in grades})
                folder.write(results_files(standings, grades,
                                           self._entrant_arguments()))
                standings.notices += folder.notices
                standings.files = folder.written
        return standings

    def _gather(self, known: Results) -> None:
        options = self._settings.run_options._replace(
            is_on_a_cluster=self._is_on_a_cluster)
        self._roster: Roster = gather(self._whos, self._against, options)
        self._versions = VersionCheck(self._roster.bots, self._settings)
        self._schedule = Schedule(pairings(self._roster),
                                  self._settings.matches)
        self._schedule.results = self._versions.reusable(known)
        self._checkups: dict[str, Checkup] = {}

    def _check_bots(self) -> dict[str, Checkup]:
        """Check each bot that is not built in. The results are cached."""
        if not self._checkups:
            bots = [bot for bot in self._roster.bots
                    if bot.student or bot.path]
            self._checkups = dict(zip((bot.name for bot in bots), check_bots(
                self._pool, bots, self._settings.run_options,
                coaching=Coaching.NONE)))
        return self._checkups

    def _default_matches(self) -> int:
        """Return the default number of matches for each pair of bots.

        The number depends on how many students take part. Broken bots are
        left out of that count, so that they cannot affect anyone's score.
        """
        broken = {name for name, each in self._check_bots().items()
                  if each.fault}
        authors = self._roster.authors()
        return default_matches(len({
            authors.get(bot.name, bot.name) for bot in self._roster.bots
            if bot.name not in broken}))

    def _begin(self) -> None:
        """Choose the seed and other settings, and load any saved matches."""
        journal, seed = self._journal, self._settings.seed
        stored = journal.settings if journal else {}
        game = self._settings.game
        if _are_the_same_rules(str(stored.get("game")), game):
            # Use the stored copy of the rules, in case it lists the moves in a
            # different order. The order affects how some bots play.
            game = stored["game"]
        if seed is None:
            seed = stored.get("seed", randbelow(10**9))
        self._schedule.matches = matches = (
            self._settings.matches or stored.get("matches")
            or self._default_matches())
        self._settings = self._settings._replace(
            game=game, seed=seed, matches=matches,
            against=tuple(sorted(bot.name for bot in self._roster.opponents)))
        self._playoff = (Playoff(matches, self._settings.game_type.bounds)
                         if self._has_playoff else None)
        if journal:
            if journal.warning:
                self._listener.tell(journal.warning)
            journal.begin(self._settings)
            self._schedule.results = self._versions.reusable(journal.results)
            self._notices += self._versions.explain(journal.results)
            journal.mark_outdated(self._schedule.results)
        self._listener.begin(self._settings, len(self._schedule.results))

    def _play_all(self) -> None:
        schedule, game_type = self._schedule, self._settings.game_type
        self._play_remaining(is_playoff=False)
        while self._playoff and (stage := self._playoff.next_stage(
                Scoreboard(schedule, self._roster, game_type).finalists,
                schedule.dropouts)):
            schedule.extend(stage)
            self._play_remaining(is_playoff=True)

    def _play_remaining(self, is_playoff: bool) -> None:
        schedule = self._schedule
        while not schedule.is_complete():
            left = Counter(match.key[:2] for match in schedule.unplayed())
            status = Status(self._played, left.total(),
                            len(schedule.working_pairs()), is_playoff,
                            self._pool.capacity)
            self._listener.advance(status)
            # Make the batches smaller if full ones would leave a worker idle.
            size = min(MAX_BATCH_MATCHES, ceil(status.left / status.at_once))
            batches = schedule.batches(size, self._settings.run_options)
            for match, result in play_matches(self._pool, batches,
                                              self._settings):
                if self._journal:
                    self._journal.add(match.key, result)
                schedule.record(match, result._replace(moves=""))
                self._played += 1
                status = status._replace(
                    played=self._played,
                    left=status.left - _count_off(left, match, result))
                self._listener.advance(status)

    def _replay_what_changed(self) -> None:
        """Replay the matches of any bot that was edited during the run."""
        edited = self._changed_bots()
        if not edited:
            return
        self._gather(self._schedule.results)
        if self._journal:
            self._journal.mark_outdated(self._schedule.results)
        self._play_all()
        still_changing = self._changed_bots()
        self._notices += [
            f"{name} changed during the run, so its matches were replayed."
            for name in sorted(edited - still_changing)]
        self._roster.notes.extend(
            Note(name, "its files kept changing as it played, so its score "
                 "may mix several versions")
            for name in sorted(still_changing))

    def _changed_bots(self) -> set[str]:
        now = VersionCheck(self._roster.bots, self._settings).versions
        return {name for name in now
                if now[name] != self._versions.versions[name]}

    def _entrant_arguments(self) -> str:
        words = list(self._whos)
        if self._against:
            words += ["--against", *self._against]
        if self._playoff:
            words.append("--playoff")
        return command_line(*(getattr(who, "__name__", who) for who in words))


def _are_the_same_rules(one: GameKey, two: GameKey) -> bool:
    """Return True if two games have the same moves, with the same winners.

    The order of the moves may differ, and so may verbs such as "crushes".
    """
    try:
        return read_stored(one).has_rules_of(read_stored(two))
    except ValueError:  # A built-in game's key is a name, not a list of rules.
        return False


def _count_off(left: Counter[tuple[str, str]], match: PlannedMatch,
               result: MatchResult) -> int:
    """Update `left` after a match, and return the number of matches removed.

    `left` counts the matches that each pair of bots has still to play. A bot
    that has failed plays no more, so all of its matches are removed.
    """
    if result.fault:
        return sum(map(left.pop, [pair for pair in left
                                  if result.culprit in pair]))
    counted = min(1, left[match.key[:2]])
    left[match.key[:2]] -= counted
    return counted


def _check_enough(schedule: Schedule) -> None:
    if not schedule.working_pairs():
        raise UserError("\n  ".join([
            ("a tournament needs at least two working entrants, or one on "
             "each side of --against"),
            *(f"{name}: {fault}" for name, fault in schedule.faults.items())]))
