"""Handing matches out, a few at a time, and taking in their results."""

from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait

from rps.errors import Refusal
from rps.tournament.cluster import Cluster
from rps.tournament.match import Match, Result, play_match
from rps.tournament.settings import Settings
from rps.tournament.workers import Workers


def play_all(matches: Iterable[Match], settings: Settings,
             pool: Workers | Cluster) -> Iterator[tuple[Match, Result]]:
    """Yield each match as it ends.

    The next is drawn only when there is room, so that it can be skipped if
    one of its bots has failed meanwhile.
    """
    running: dict[Future[Result], Match] = {}

    def finished() -> Iterator[tuple[Match, Result]]:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), _result(future, pool)

    for match in matches:
        if "class" in (match.one.runs, match.two.runs):
            yield match, play_match(match, settings)  # it exists only here
            continue
        running[pool.submit(play_match, match, settings)] = match
        if len(running) >= pool.capacity:
            yield from finished()
    while running:
        yield from finished()


def _result(future: Future[Result], pool: Workers | Cluster) -> Result:
    try:
        return future.result()
    except Exception as error:
        if isinstance(pool, Cluster) and not isinstance(error, Refusal):
            raise pool.failure(repr(error)) from None
        raise
