"""A tournament from start to finish."""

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
from rps.classroom.play.settings import Settings, check_count, usual_matches
from rps.classroom.play.workers import (
    MOST_JOBS,
    Workers,
    check_bots,
    cores,
    play_matches,
)
from rps.classroom.results.folder import ResultsFolder, publications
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

LARGEST_BATCH = 10  # matches, which an interruption can lose
NO_SANDBOX = ("The bots ran with no sandbox, so with the same access to files "
              "as you.")


class Tournament:
    """Who enters, against whom, and with what settings."""

    def __init__(self, whos: Sequence[Who], against: Sequence[Who],
                 settings: Settings, listener: ProgressListener | None = None,
                 *, playoff: bool = False) -> None:
        self._whos, self._against = whos, against
        self._settings = settings
        self._listener = listener or ProgressListener()
        # Not one of the settings, so a finished folder can be given one.
        self._has_playoff = playoff
        self._played = 0
        self._journal: JournalWriter | None = None
        self._notices: list[str] = []

    def play(self, jobs: int | None, scheduler: str | None,
             out: str | os.PathLike[str] | None) -> Standings:
        """Find the bots, play what is not stored in `out`, and rank them."""
        if jobs is not None:
            check_count("jobs", jobs, MOST_JOBS)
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
            # Grades with no scores must not replace the last run's.
            _check_enough(self._schedule)
            standings = Standings(self._schedule, self._roster, self._settings,
                                  self._playoff)
            standings.notices += self._notices + self._roster.identical()
            if not self._settings.sandbox and any(
                    bot.path or bot.command for bot in self._roster.bots):
                standings.notices.append(NO_SANDBOX)
            if folder:
                standings.checkups = self._checked()
                grades = grade(standings, self._roster.entrants)
                folder.keep_what_is_lacking(
                    {each.student: each.bots for each in grades})
                folder.write(publications(standings, grades, self._as_typed()))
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
        self._schedule.results = self._versions.sound(known)
        self._checkups: dict[str, Checkup] = {}

    def _checked(self) -> dict[str, Checkup]:
        """Try out each bot that somebody has submitted, once."""
        if not self._checkups:
            bots = [bot for bot in self._roster.bots
                    if bot.student or bot.path]
            self._checkups = dict(zip((bot.name for bot in bots), check_bots(
                self._pool, bots, self._settings.run_options,
                coaching=Coaching.NONE)))
        return self._checkups

    def _usual_matches(self) -> int:
        """Count only bots that work, so that a broken one changes no score."""
        broken = {name for name, each in self._checked().items() if each.fault}
        authors = self._roster.authors()
        return usual_matches(len({
            authors.get(bot.name, bot.name) for bot in self._roster.bots
            if bot.name not in broken}))

    def _begin(self) -> None:
        """Make the settings final, and take up what is stored."""
        journal, seed = self._journal, self._settings.seed
        stored = journal.settings if journal else {}
        game = self._settings.game
        if _are_the_same_rules(str(stored.get("game")), game):
            game = stored["game"]  # its order of the moves sways the players
        if seed is None:
            seed = stored.get("seed", randbelow(10**9))
        self._schedule.matches = matches = (
            self._settings.matches or stored.get("matches")
            or self._usual_matches())
        self._settings = self._settings._replace(
            game=game, seed=seed, matches=matches,
            against=tuple(sorted(bot.name for bot in self._roster.field)))
        self._playoff = (Playoff(matches, self._settings.game_type.bounds)
                         if self._has_playoff else None)
        if journal:
            if journal.warning:
                self._listener.tell(journal.warning)
            journal.begin(self._settings)
            self._schedule.results = self._versions.sound(journal.results)
            self._notices += self._versions.explain(journal.results)
            journal.mark_outdated(self._schedule.results)
        self._listener.begin(self._settings, len(self._schedule.results))

    def _play_all(self) -> None:
        schedule, game_type = self._schedule, self._settings.game_type
        self._complete(is_playoff=False)
        while self._playoff and (stage := self._playoff.next_stage(
                Scoreboard(schedule, self._roster, game_type).finalists,
                schedule.dropouts)):
            schedule.extend(stage)
            self._complete(is_playoff=True)

    def _complete(self, is_playoff: bool) -> None:
        schedule = self._schedule
        while not schedule.is_complete():
            left = Counter(match.key[:2] for match in schedule.unplayed())
            status = Status(self._played, left.total(),
                            len(schedule.working_pairs()), is_playoff,
                            self._pool.capacity)
            self._listener.advance(status)
            # Smaller batches, if whole ones would leave a worker idle.
            size = min(LARGEST_BATCH, ceil(status.left / status.at_once))
            batches = schedule.batches(size, self._settings.run_options)
            for match, result in play_matches(self._pool, batches,
                                              self._settings):
                if self._journal:
                    self._journal.add(match.key, result)
                schedule.record(match, result._replace(moves=""))
                self._played += 1
                status = status._replace(
                    played=self._played,
                    left=status.left - _strike(left, match, result))
                self._listener.advance(status)

    def _replay_what_changed(self) -> None:
        """Keep two versions of a bot from sharing one score."""
        edited = self._changed()
        if not edited:
            return
        self._gather(self._schedule.results)
        if self._journal:
            self._journal.mark_outdated(self._schedule.results)
        self._play_all()
        restless = self._changed()
        self._notices += [
            f"{name} changed during the run, so its matches were replayed."
            for name in sorted(edited - restless)]
        self._roster.notes.extend(
            Note(name, "its files kept changing as it played, so its score "
                 "may mix several versions") for name in sorted(restless))

    def _changed(self) -> set[str]:
        now = VersionCheck(self._roster.bots, self._settings).versions
        return {name for name in now
                if now[name] != self._versions.versions[name]}

    def _as_typed(self) -> str:
        words = list(self._whos)
        if self._against:
            words += ["--against", *self._against]
        if self._playoff:
            words.append("--playoff")
        return command_line(*(getattr(who, "__name__", who) for who in words))


def _are_the_same_rules(one: GameKey, two: GameKey) -> bool:
    """Compare two stored games, whatever their order and their verbs."""
    try:
        return read_stored(one).has_rules_of(read_stored(two))
    except ValueError:  # a game that has a name
        return False


def _strike(left: Counter[tuple[str, str]], match: PlannedMatch,
            result: MatchResult) -> int:
    """Count off a match, or all those of a bot that fails. Say how many."""
    if result.fault:
        return sum(map(left.pop, [pair for pair in left
                                  if result.culprit in pair]))
    struck = min(1, left[match.key[:2]])
    left[match.key[:2]] -= struck
    return struck


def _check_enough(schedule: Schedule) -> None:
    if not schedule.working_pairs():
        raise UserError("\n  ".join([
            ("a tournament needs at least two working entrants, or one on "
             "each side of --against"),
            *(f"{name}: {fault}" for name, fault in schedule.faults.items())]))
