"""A tournament from start to finish."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from secrets import randbelow

from rps.advice import command_line
from rps.errors import Refusal
from rps.handins.files import Note
from rps.handins.roster import Roster, Who, gather
from rps.host.scratch import JOURNAL
from rps.ledger import Ledger
from rps.runner.sandbox import check_hidden
from rps.tournament.backlog import Backlog
from rps.tournament.cluster import Cluster
from rps.tournament.dispatch import Dispatcher
from rps.tournament.folder import ResultsFolder
from rps.tournament.grades import Grade, grade
from rps.tournament.journal import Journal
from rps.tournament.match import Match, MatchResult
from rps.tournament.moves import MOVES_FILE, MovesWriter
from rps.tournament.onlooker import Onlooker, Status
from rps.tournament.playoff import Playoff
from rps.tournament.publish import publications
from rps.tournament.records import records_of, scores_of
from rps.tournament.schedule import Schedule, pairings
from rps.tournament.settings import Settings, check_count
from rps.tournament.standings import Standings
from rps.tournament.trust import Results, Trust
from rps.tournament.workers import Workers, cores

MOST_JOBS = 256


class Tournament:
    """Who enters, against whom, and on what terms."""

    def __init__(self, whos: Sequence[Who], against: Sequence[Who],
                 settings: Settings, onlooker: Onlooker | None = None, *,
                 playoff: bool = False) -> None:
        self._whos, self._against = whos, against
        self._settings = settings
        self._onlooker = onlooker or Onlooker()
        # Not one of the settings, so a finished folder can be given one.
        self._playoff = (Playoff(settings.matches, settings.kind.bounds)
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
        self._gather({})
        if self._settings.sandbox and out is not None:
            check_hidden(os.path.expanduser(out), {
                path for bot in self._roster.bots if bot.hand_in
                for path in bot.hand_in.readable})
        _check_enough(self._schedule)
        with ExitStack() as stack:
            pool = stack.enter_context(closing(
                Cluster(scheduler, self._onlooker.tell) if scheduler
                else Workers(jobs or len(cores()))))
            folder = None if out is None else ResultsFolder(out)
            if folder:
                ledger = stack.enter_context(closing(
                    Ledger(folder.path / JOURNAL, "tournament")))
                if ledger.warning:
                    self._onlooker.tell(ledger.warning)
                self._journal = Journal(ledger)
            self._begin()
            if folder:  # only now, so that a refusal leaves it untouched
                self._moves = MovesWriter(stack.enter_context(closing(
                    Ledger(folder.path / MOVES_FILE, "tournament"))))
                self._mark_outdated()
            self._dispatcher = Dispatcher(pool, self._settings)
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
        terms = self._settings.terms._replace(
            is_on_a_cluster=self._is_on_a_cluster)
        self._roster: Roster = gather(self._whos, self._against, terms)
        self._trust = Trust(self._roster.bots, self._settings)
        self._schedule = Schedule(
            pairings(self._roster.entrants, self._roster.field),
            self._settings.matches)
        self._schedule.results = self._trust.sound(known)

    def _begin(self) -> None:
        """Make the settings final, and take up what is stored."""
        seed = self._settings.seed
        if seed is None and self._journal:
            seed = self._journal.seed
        self._settings = self._settings._replace(
            seed=randbelow(10**9) if seed is None else seed,
            against=tuple(sorted(bot.name for bot in self._roster.field)))
        if self._journal:
            self._journal.begin(self._settings)
            self._schedule.results = self._trust.sound(self._journal.results)
            self._notices += self._trust.explain(self._journal.results)
        self._onlooker.begin(self._settings, len(self._schedule.results))

    def _mark_outdated(self) -> None:
        if self._moves and self._journal:
            self._moves.mark_outdated(self._journal.results,
                                      self._schedule.results)

    def _play_all(self) -> None:
        schedule, kind = self._schedule, self._settings.kind
        self._complete(is_playoff=False)
        while self._playoff and (stage := self._playoff.next_stage(
                scores_of(records_of(schedule, self._roster), kind))):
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
            backlog = Backlog(schedule.unplayed())
            status = Status(self._played, backlog.left,
                            len(schedule.working_pairs()), is_playoff,
                            self._dispatcher.capacity)
            self._onlooker.advance(status)
            for match, result in self._dispatcher.play(schedule.unplayed()):
                self._record(match, result)
                backlog.strike(match, result)
                self._onlooker.advance(status._replace(played=self._played,
                                                       left=backlog.left))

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
            Note(name, "its files keep changing as it plays. If it keeps "
                 "notes there, its result depends on the order of its "
                 "matches, and on --jobs.") for name in sorted(restless))

    def _changed(self) -> set[str]:
        now = Trust(self._roster.bots, self._settings)
        edited = dict(now.versions.items() - self._trust.versions.items())
        return {*edited, *(
            name for key, result in self._schedule.results.items()
            for name in now.changed(key, result))}

    def _grade(self, standings: Standings) -> list[Grade]:
        grades = grade(standings, self._roster.entrants)
        if not self._settings.kind.pass_mark:
            return grades
        checkups = self._dispatcher.check(each.bots[0] for each in grades)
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
        raise Refusal("\n  ".join([
            "a tournament needs at least two working entrants",
            *(f"{name}: {fault}" for name, fault in schedule.faults.items())]))
