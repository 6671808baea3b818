"""A tournament from start to finish."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from secrets import randbelow

from rps.bots.builtin import computer_players
from rps.errors import Refusal
from rps.tournament.cluster import Cluster
from rps.tournament.dispatch import play_all
from rps.tournament.entries import Who, gather
from rps.tournament.journal import open_journal
from rps.tournament.match import Match, Result
from rps.tournament.publish import publish
from rps.tournament.schedule import Schedule, pairings
from rps.tournament.settings import Settings, check_count
from rps.tournament.standings import Outcome, tally
from rps.tournament.workers import Workers, cores

MOST_JOBS = 256


class Onlooker:
    """Hears how a tournament is getting on. This one says nothing."""

    def begin(self, settings: Settings, stored: int) -> None:
        """The settings are final, and `stored` matches were played before."""

    def advance(self, done: int, total: int) -> None:
        """Another match is about to start."""


def hold(whos: Sequence[Who], against: Sequence[Who], settings: Settings,
         jobs: int | None, out: Path | None, scheduler: str | None,
         onlooker: Onlooker) -> Outcome:
    """Find the bots, play what is not yet stored in `out`, and rank them."""
    if jobs is not None:
        check_count("jobs", jobs, MOST_JOBS)
    entries = gather(whos or computer_players(settings.game), against,
                     settings.game, settings.time)
    schedule = Schedule(pairings(entries.entrants, entries.field),
                        settings.matches, onlooker.advance)
    _check_enough(schedule)
    with ExitStack() as stack:
        pool = stack.enter_context(closing(
            Cluster(scheduler) if scheduler else Workers(jobs or len(cores()))
        ))
        journal = stack.enter_context(open_journal(out)) if out else None
        seeds = (settings.seed, journal and journal.seed, randbelow(10**9))
        settings = settings._replace(
            seed=next(seed for seed in seeds if isinstance(seed, int)),
            against=tuple(sorted(each.name for each in entries.field)))
        if journal:
            journal.begin(settings)
            schedule.results = journal.results
        onlooker.begin(settings, len(schedule.results))

        def play(matches: Iterable[Match]) -> Iterator[tuple[Match, Result]]:
            for match, result in play_all(matches, settings, pool):
                if journal:
                    journal.add(match, result)
                yield match, result

        schedule.complete(play)
        outcome = tally(schedule, {each.name for each in entries.entrants},
                        settings, entries.notes)
        if out:
            publish(outcome, out, _as_typed(whos, against))
    _check_enough(schedule)
    return outcome


def _check_enough(schedule: Schedule) -> None:
    if not schedule.working_pairs():
        raise Refusal("\n  ".join([
            "a tournament needs at least two working entrants",
            *(f"{name}: {fault}" for name, fault in schedule.faults.items())]))


def _as_typed(whos: Sequence[Who], against: Sequence[Who]) -> str:
    words = [*whos, *(["--against", *against] if against else [])]
    return shlex.join(getattr(who, "__name__", str(who)) for who in words)
