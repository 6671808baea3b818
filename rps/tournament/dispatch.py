"""Handing matches out, a few at a time, and taking in their results."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Any

from rps.runner.bots import Bot
from rps.runner.checkup import Checkup, check_up
from rps.tournament.cluster import Cluster
from rps.tournament.match import Match, MatchResult, play_match
from rps.tournament.settings import Settings
from rps.tournament.workers import Workers


class Dispatcher:
    """The matches that have started, and are not yet collected."""

    def __init__(self, pool: Workers | Cluster, settings: Settings) -> None:
        self._pool, self._settings = pool, settings
        self.capacity = pool.capacity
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

    def check(self, bots: Iterable[Bot]) -> list[Checkup]:
        """Try each bot out, just as `rps check` would."""
        futures = [self._submit([bot], check_up, bot, self._settings.terms)
                   for bot in bots]
        return [self._pool.first_done([future]).result() for future in futures]

    def _is_full(self) -> bool:
        """Whether a match should be collected before the next starts."""
        return len(self._started) >= self.capacity or any(
            future.done() for future in self._started)

    def _start(self, match: Match) -> None:
        future = self._submit([match.one, match.two], play_match, match,
                              self._settings)
        self._started[future] = match

    def _submit(self, bots: list[Bot], function: Callable[..., Any],
                *arguments: object) -> Future[Any]:
        if all(bot.can_travel for bot in bots):
            return self._pool.submit(function, *arguments)
        future: Future[Any] = Future()
        future.set_result(function(*arguments))
        return future

    def _next_to_end(self) -> tuple[Match, MatchResult]:
        future = self._pool.first_done(self._started)
        return self._started.pop(future), future.result()
