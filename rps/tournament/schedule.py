"""Who plays whom, and which bots are out.

Matches finish in any order, and a working bot may trip over a broken one.
Neither may show in the standings. So a bot is ruled out only by reading known
results in the schedule's own order, and a fault that a broken opponent may
have provoked is not held against it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations

from rps.bots.entrant import Entrant
from rps.bots.faults import Fault
from rps.tournament.match import Key, Match, Result

Pairing = tuple[Entrant, Entrant]
PlayAll = Callable[[Iterable[Match]], Iterator[tuple[Match, Result]]]
Suspects = dict[str, tuple[Fault, str]]  # each one's fault, and opponent


def pairings(entrants: Sequence[Entrant],
             field: Sequence[Entrant]) -> list[Pairing]:
    """Pair everyone, or entrants with a field, whatever order they came in."""
    def order(entrant: Entrant) -> tuple[str, str]:
        return entrant.identity, entrant.name

    if not field:
        return list(combinations(sorted(entrants, key=order), 2))
    pairs = (sorted((one, two), key=order)
             for one in entrants for two in field)
    distinct = {(order(one), order(two)): (one, two) for one, two in pairs}
    return [distinct[key] for key in sorted(distinct)]


class Schedule:
    """Fills `results` with every match among the bots that work."""

    def __init__(self, pairs: list[Pairing], matches: int,
                 progress: Callable[[int, int], object]) -> None:
        self.pairs, self.matches = pairs, matches
        self.results: dict[Key, Result] = {}
        self.faults = {entrant.name: entrant.fault for pair in pairs
                       for entrant in pair if entrant.fault}
        self._progress = progress
        self._furthest = 0

    def complete(self, play_all: PlayAll) -> None:
        """Play what is missing, until `faults` is final."""
        while True:
            suspects: Suspects = {}
            all_known = True
            for match, result in play_all(self._unplayed(suspects)):
                self.results[match.key] = result
                _note(match, result, suspects)
                all_known = False
            if all_known and not suspects:
                return
            if all_known:  # the last suspect is always ruled out, so this ends
                self.faults.update(
                    (name, fault) for name, (fault, other) in suspects.items()
                    if not fault.provoked or other == name
                    or other not in suspects)

    def working_pairs(self) -> list[Pairing]:
        """Return the pairings in which neither bot is ruled out."""
        return [(one, two) for one, two in self.pairs
                if one.name not in self.faults and two.name not in self.faults]

    def _unplayed(self, suspects: Suspects) -> Iterator[Match]:
        place, total = 0, self.matches * len(self.pairs)
        for number in range(1, self.matches + 1):
            for one, two in self.pairs:
                place += 1
                if any(entrant.name in suspects or entrant.name in self.faults
                       for entrant in (one, two)):
                    continue
                match = Match(one, two, number)
                if match.key in self.results:
                    _note(match, self.results[match.key], suspects)
                    continue
                self._furthest = max(self._furthest, place)
                self._progress(self._furthest - 1, total)
                yield match


def _note(match: Match, result: Result, suspects: Suspects) -> None:
    if result.fault:
        other = match.two if result.culprit == match.one.name else match.one
        suspects.setdefault(result.culprit, (result.fault, other.name))
