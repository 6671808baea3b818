"""What people tend to do, for the rounds before we know this person.

The weights are fitted to games collected by Erik Brockbank and Edward Vul,
"Repeated rock, paper, scissors play reveals limits in adaptive sequential
behavior", Cognitive Psychology 151 (2024), CC0. tests/benchmarks/adaptive.py
prints them.
"""

from collections.abc import Sequence

from rps.adaptive.history import History
from rps.adaptive.predictors import FAST, FOREVER, Momentum, Predictor, Tally

# One for each of Habits' clues, in order. A positive weight means that people
# do as the clue says, a negative one that they avoid it, and one near 1j that
# they play to beat it.
WEIGHTS = (0.42 + 0.05j, 0.21 - 0.10j, 0.16 + 0.06j, 0.43 + 0.02j,
           0.22, -0.23 - 0.04j, 0.14 - 0.02j, -0.04 + 0.29j,
           -0.12 + 0.34j)


class Habits:
    """The few clues that tell most about a person's next move."""

    def __init__(self) -> None:
        self.of_them: Sequence[Predictor] = (
            Tally(FAST, "result", origin="own"),  # meet a result as before
            Tally(FAST, "shift", origin="own"),  # chain shifts as before
            Tally(FOREVER, "own", 2),  # repeat runs of three moves
            Tally(FOREVER, "both", 2),  # follow two rounds as before
            Tally(FOREVER),  # have a favourite move...
            Tally(FAST),  # ...but avoid what they have just played a lot
            Momentum(),  # carry on round the cycle
        )
        self.of_us: Sequence[Predictor] = (
            Tally(FAST),  # answer our recent moves
            Tally(FAST, origin="own"),  # answer our recent shifts
        )

    def clues(self, theirs: History, ours: History) -> list[complex]:
        return ([predictor.update(theirs) for predictor in self.of_them]
                + [predictor.update(ours) for predictor in self.of_us])
