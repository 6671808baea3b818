"""How many matches are really left to play."""

from collections import Counter
from collections.abc import Iterable

from rps.tournament.match import Match, MatchResult


class Backlog:
    """Counts `matches` down, as they end or as their bots fail."""

    def __init__(self, matches: Iterable[Match]) -> None:
        self._pairings = Counter(match.key[:2] for match in matches)
        self.left = self._pairings.total()

    def strike(self, match: Match, result: MatchResult) -> None:
        if result.fault:
            self._pairings = Counter({
                names: left for names, left in self._pairings.items()
                if result.culprit not in names})
            self.left = self._pairings.total()
        elif self._pairings[match.key[:2]]:
            self._pairings[match.key[:2]] -= 1
            self.left -= 1
