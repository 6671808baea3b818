"""A tournament from start to finish."""

import os
import shlex
from collections.abc import Sequence
from contextlib import ExitStack, closing
from secrets import randbelow
from warnings import warn

from rps.errors import Refusal
from rps.handins.files import Note
from rps.handins.roster import Roster, Who, gather
from rps.host.scratch import JOURNAL
from rps.ledger import Ledger
from rps.tournament.cluster import Cluster
from rps.tournament.dispatch import Dispatcher
from rps.tournament.folder import ResultsFolder
from rps.tournament.journal import Journal
from rps.tournament.publish import publications
from rps.tournament.schedule import Schedule, pairings
from rps.tournament.settings import Settings, check_count
from rps.tournament.standings import Standings
from rps.tournament.trust import Results, Trust
from rps.tournament.workers import Workers, cores

MOST_JOBS = 256


class Onlooker:
    """Hears how a tournament is getting on. This one only warns."""

    def begin(self, settings: Settings, stored: int) -> None:
        """The settings are final, and `stored` matches were played before."""

    def advance(self, done: int, total: int) -> None:
        """Another match is about to start."""

    def tell(self, news: str) -> None:
        """Something has happened that should not wait for the end."""
        warn(news, stacklevel=2)


class Tournament:
    """Who enters, against whom, and on what terms."""

    def __init__(self, whos: Sequence[Who], against: Sequence[Who],
                 settings: Settings, onlooker: Onlooker | None = None) -> None:
        self._whos, self._against = whos, against
        self._settings = settings
        self._onlooker = onlooker or Onlooker()
        self._journal: Journal | None = None
        self._notices: list[str] = []

    def play(self, jobs: int | None, scheduler: str | None,
             out: str | os.PathLike[str] | None) -> Standings:
        """Find the bots, play what is not stored in `out`, and rank them."""
        if jobs is not None:
            check_count("jobs", jobs, MOST_JOBS)
        self._gather({})
        _check_enough(self._schedule)
        with ExitStack() as stack:
            pool = stack.enter_context(closing(
                Cluster(scheduler, self._onlooker.tell) if scheduler
                else Workers(jobs or len(cores()))))
            folder = None if out is None else ResultsFolder(out)
            if folder:
                self._journal = Journal(stack.enter_context(closing(
                    Ledger(folder.path / JOURNAL, "tournament"))))
            self._begin()
            self._dispatcher = Dispatcher(pool, self._settings)
            self._complete()
            self._replay_what_changed()
            standings = Standings(self._schedule, self._roster, self._settings)
            standings.notices += self._notices
            if folder:
                folder.write(publications(standings, self._as_typed()))
                standings.notices += folder.notices
                standings.files = folder.written
        _check_enough(self._schedule)
        return standings

    def _gather(self, known: Results) -> None:
        self._roster: Roster = gather(self._whos, self._against,
                                      self._settings.terms)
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

    def _complete(self) -> None:
        schedule, dispatcher = self._schedule, self._dispatcher
        while not schedule.is_complete():
            # A match is drawn only when there is room for it, so that it can
            # be skipped if one of its bots has failed meanwhile.
            for match in schedule.unplayed():
                self._onlooker.advance(schedule.reached - 1, schedule.size)
                dispatcher.start(match)
                while dispatcher.is_full:
                    self._collect()
            while dispatcher.is_busy:
                self._collect()

    def _collect(self) -> None:
        match, result = self._dispatcher.next_to_end()
        if self._journal:
            self._journal.add(match.key, result)
        self._schedule.record(match, result)

    def _replay_what_changed(self) -> None:
        """Keep two versions of a bot from sharing one score."""
        edited = self._changed()
        if not edited:
            return
        self._gather(self._schedule.results)
        self._complete()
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

    def _as_typed(self) -> str:
        words = list(self._whos)
        if self._against:
            words += ["--against", *self._against]
        return shlex.join(getattr(who, "__name__", str(who)) for who in words)


def _check_enough(schedule: Schedule) -> None:
    if not schedule.working_pairs():
        raise Refusal("\n  ".join([
            "a tournament needs at least two working entrants",
            *(f"{name}: {fault}" for name, fault in schedule.faults.items())]))
