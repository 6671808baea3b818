"""Handing matches out, a few at a time, and taking in their results."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future

from rps.tournament.cluster import Cluster
from rps.tournament.match import Match, MatchResult, play_match
from rps.tournament.settings import Settings
from rps.tournament.workers import Workers


class Dispatcher:
    """The matches that have started, and are not yet collected."""

    def __init__(self, pool: Workers | Cluster, settings: Settings) -> None:
        self._pool, self._settings = pool, settings
        self._started: dict[Future[MatchResult], Match] = {}

    def play(self, matches: Iterable[Match]
             ) -> Iterator[tuple[Match, MatchResult]]:
        """Give each match with its result, in the order that they end."""
        # A match is drawn only when there is room for it, so that it can be
        # skipped if one of its bots has failed meanwhile.
        for match in matches:
            self._start(match)
            while self._is_full():
                yield self._next_to_end()
        while self._started:
            yield self._next_to_end()

    def _is_full(self) -> bool:
        """Whether a match should be collected before the next starts."""
        return len(self._started) >= self._pool.capacity or any(
            future.done() for future in self._started)

    def _start(self, match: Match) -> None:
        if match.one.can_travel and match.two.can_travel:
            future = self._pool.submit(play_match, match, self._settings)
        else:
            future = Future()
            future.set_result(play_match(match, self._settings))
        self._started[future] = match

    def _next_to_end(self) -> tuple[Match, MatchResult]:
        future = self._pool.first_done(self._started)
        return self._started.pop(future), future.result()
