"""The outcome of a vote, with all that is needed to explain it later."""

from collections.abc import Sequence
from typing import NamedTuple

from rps.adaptive.arrows import leanings
from rps.adaptive.history import History
from rps.adaptive.patterns import Pattern

# What lies behind a clue: a pattern that can be counted, or else some words.
Reason = Pattern | str
PEOPLE = "what people in general do"
ANSWERS = "how you seemed to answer my habits"
HINTS = "many faint hints"


class Ballot(NamedTuple):
    """One voter's forecast, and how each of its clues pulled."""

    arrow: complex
    pulls: dict[int, complex]  # by the clue's place in `reasons`
    reasons: Sequence[Reason]
    otherwise: str  # the reason to give when the counts prove nothing


class Grounds(NamedTuple):
    """Why a move was expected. At least one of these is given."""

    mostly: str | None  # what weighed far more than any pattern
    pattern: Pattern | None  # the weightiest that its counts bear out


class Forecast(NamedTuple):
    arrow: complex
    history: History  # the opponent's
    ballots: list[Ballot]
    says: list[float]

    def grounds(self, move: int) -> Grounds:
        """Find what pulled toward `move`, in the ballot that pulled most."""
        pushes = [say * leanings(ballot.arrow)[move]
                  for ballot, say in zip(self.ballots, self.says)]
        ballot = self.ballots[pushes.index(max(pushes))]
        ranked = sorted(((leanings(pull)[move], ballot.reasons[place])
                         for place, pull in ballot.pulls.items()),
                        key=lambda pair: -pair[0])
        heaviest, main = ranked[0]
        mostly = main if isinstance(main, str) else ballot.otherwise
        for weight, reason in ranked:
            if (weight > 0 and isinstance(reason, Pattern)
                    and reason.backs(self.history, move)):
                # Clues often come close, saying one thing in several ways.
                return Grounds(mostly if weight < heaviest / 2 else None,
                               reason)
        return Grounds(mostly, None)
