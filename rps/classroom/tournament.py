"""A tournament from start to finish."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from secrets import randbelow

from rps.classroom.bots.sandbox import check_hidden
from rps.classroom.folders import JOURNAL
from rps.classroom.play.cluster import Cluster
from rps.classroom.play.match import Match, MatchResult
from rps.classroom.play.playoff import Playoff
from rps.classroom.play.progress import MatchesLeft, ProgressListener, Status
from rps.classroom.play.schedule import (
    Schedule,
    pairings,
)
from rps.classroom.play.scores import Scoreboard
from rps.classroom.play.settings import Settings, check_count
from rps.classroom.play.workers import Workers, check_bots, cores, play_matches
from rps.classroom.results.folder import ResultsFolder, publications
from rps.classroom.results.grades import Grade, grade
from rps.classroom.results.journal import MOVES_FILE, Journal, MovesWriter
from rps.classroom.results.standings import Standings
from rps.classroom.results.version import Results, VersionCheck
from rps.classroom.submissions.examine import Note
from rps.classroom.submissions.roster import Roster, Who, gather
from rps.support.advice import command_line
from rps.support.errors import UserError
from rps.support.files import AppendOnlyFile

MOST_JOBS = 256
LARGEST_BATCH = 10  # matches, which an interruption can lose


class Tournament:
    """Who enters, against whom, and with what settings."""

    def __init__(self, whos: Sequence[Who], against: Sequence[Who],
                 settings: Settings, listener: ProgressListener | None = None,
                 *, playoff: bool = False) -> None:
        self._whos, self._against = whos, against
        self._settings = settings
        self._listener = listener or ProgressListener()
        # Not one of the settings, so a finished folder can be given one.
        self._playoff = (Playoff(settings.matches, settings.game_type.bounds)
                         if playoff else None)
        self._played = 0
        self._journal: Journal | None = None
        self._moves: MovesWriter | None = None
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
                self._open_results(folder, stack)
            else:
                self._settle(randbelow(10**9))
            self._listener.begin(self._settings, len(self._schedule.results))
            self._play_all()
            self._replay_what_changed()
            standings = Standings(self._schedule, self._roster, self._settings,
                                  self._playoff)
            standings.notices += self._notices
            if folder:
                folder.write(publications(standings, self._grade(standings),
                                          self._as_typed()))
                standings.notices += folder.notices
                standings.files = folder.written
        _check_enough(self._schedule)
        return standings

    def _gather(self, known: Results) -> None:
        options = self._settings.run_options._replace(
            is_on_a_cluster=self._is_on_a_cluster)
        self._roster: Roster = gather(self._whos, self._against, options)
        self._versions = VersionCheck(self._roster.bots, self._settings)
        self._schedule = Schedule(pairings(self._roster),
                                  self._settings.matches)
        self._schedule.results = self._versions.sound(known)

    def _settle(self, default_seed: int) -> None:
        """Make the settings final."""
        seed = self._settings.seed
        self._settings = self._settings._replace(
            seed=default_seed if seed is None else seed,
            against=tuple(sorted(bot.name for bot in self._roster.field)))

    def _open_results(self, folder: ResultsFolder, stack: ExitStack) -> None:
        """Take up what is stored, and lock its files until `stack` closes."""
        file = stack.enter_context(closing(
            AppendOnlyFile(folder.path / JOURNAL, "tournament")))
        if file.warning:
            self._listener.tell(file.warning)
        journal = self._journal = Journal(file.path)
        self._settle(journal.settings.get("seed", randbelow(10**9)))
        journal.begin(file, self._settings)
        self._schedule.results = self._versions.sound(journal.results)
        self._notices += self._versions.explain(journal.results)
        # Only now, so that a refusal leaves this file untouched.
        self._moves = MovesWriter(stack.enter_context(closing(
            AppendOnlyFile(folder.path / MOVES_FILE, "tournament"))))
        self._mark_outdated()

    def _mark_outdated(self) -> None:
        if self._moves and self._journal:
            self._moves.mark_outdated(self._journal.results,
                                      self._schedule.results)

    def _play_all(self) -> None:
        schedule, game_type = self._schedule, self._settings.game_type
        self._complete(is_playoff=False)
        while self._playoff and (stage := self._playoff.next_stage(
                Scoreboard(schedule, self._roster, game_type).finalists)):
            failed = len(schedule.faults)
            schedule.extend(stage)
            self._complete(is_playoff=True)
            if len(schedule.faults) > failed:
                # Start again, as if that bot had never entered. No match is
                # played twice.
                schedule.cancel_extensions()

    def _complete(self, is_playoff: bool) -> None:
        schedule = self._schedule
        while not schedule.is_complete():
            remaining = MatchesLeft(schedule.unplayed())
            status = Status(self._played, remaining.left,
                            len(schedule.working_pairs()), is_playoff,
                            self._pool.capacity)
            self._listener.advance(status)
            # Smaller batches, if whole ones would leave a worker idle.
            size = min(LARGEST_BATCH, -(-remaining.left // status.at_once))
            batches = schedule.batches(size, self._settings.run_options)
            for match, result in play_matches(self._pool, batches,
                                              self._settings):
                self._record(match, result)
                remaining.strike(match, result)
                self._listener.advance(status._replace(played=self._played,
                                                       left=remaining.left))

    def _record(self, match: Match, result: MatchResult) -> None:
        if self._moves:  # first, so that no stored match lacks its moves
            self._moves.add(match.key, result)
        result = result._replace(moves="")
        if self._journal:
            self._journal.add(match.key, result)
        self._schedule.record(match, result)
        self._played += 1

    def _replay_what_changed(self) -> None:
        """Keep two versions of a bot from sharing one score."""
        edited = self._changed()
        if not edited:
            return
        self._gather(self._schedule.results)
        self._mark_outdated()
        self._play_all()
        restless = self._changed()
        self._notices += [
            f"{name} changed during the run, so its matches were replayed."
            for name in sorted(edited - restless)]
        self._roster.notes.extend(
            Note(name, "its files kept changing as it played, so its score "
                 "may mix several versions") for name in sorted(restless))

    def _changed(self) -> set[str]:
        now = VersionCheck(self._roster.bots, self._settings)
        return set(dict(now.versions.items()
                        - self._versions.versions.items()))

    def _grade(self, standings: Standings) -> list[Grade]:
        grades = grade(standings, [*self._roster.entrants,
                                   *self._roster.helpers])
        if not self._settings.game_type.pass_mark:
            return grades
        checkups = check_bots(self._pool, [each.bots[0] for each in grades],
                              self._settings.run_options)
        return [each._replace(checkup=checkup)
                for each, checkup in zip(grades, checkups)]

    def _as_typed(self) -> str:
        words = list(self._whos)
        if self._against:
            words += ["--against", *self._against]
        if self._playoff:
            words.append("--playoff")
        return command_line(*(getattr(who, "__name__", who) for who in words))


def _check_enough(schedule: Schedule) -> None:
    if not schedule.working_pairs():
        raise UserError("\n  ".join([
            "a tournament needs at least two working entrants",
            *(f"{name}: {fault}" for name, fault in schedule.faults.items())]))
