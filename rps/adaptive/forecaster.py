"""From rounds to clues, from clues to four forecasts, and then a vote."""

from collections.abc import Sequence
from typing import NamedTuple

from rps.adaptive.arrows import (
    ARROWS,
    average,
    best_reply,
    leanings,
    payoff,
    softmax,
)
from rps.adaptive.history import History, Pattern, record
from rps.adaptive.mixers import Blend, Leader
from rps.adaptive.people import People, Weights
from rps.adaptive.predictors import every_predictor

# What lies behind a clue: a pattern that can be counted, or else some words.
Reason = Pattern | str
PEOPLE = "what most people do after moves like yours"
ANSWERS = "how you seem to react to my moves"
HINTS = "many faint hints"


class Ballot(NamedTuple):
    """One voter's forecast, and how each of its clues pulled."""

    arrow: complex
    pulls: dict[int, complex]  # by the clue's place in `reasons`
    reasons: Sequence[Reason]
    otherwise: str  # the reason to give when the counts prove nothing


class Forecast(NamedTuple):
    """The outcome of a vote, with all that is needed to explain it."""

    arrow: complex
    history: History  # the opponent's
    ballots: list[Ballot]
    says: list[float]

    def reason_for(self, move: int) -> Reason:
        """Find what pulled toward `move`, in the ballot that pulled most."""
        pushes = [say * leanings(ballot.arrow)[move]
                  for ballot, say in zip(self.ballots, self.says)]
        ballot = self.ballots[pushes.index(max(pushes))]
        ranked = sorted(((leanings(pull)[move], ballot.reasons[place])
                         for place, pull in ballot.pulls.items()),
                        key=lambda pair: -pair[0])
        heaviest, main = ranked[0]
        for weight, reason in ranked:
            # Clues often come close, saying one thing in several ways.
            if (weight > max(0, heaviest / 2) and isinstance(reason, Pattern)
                    and reason.backs(self.history, move)):
                return reason
        return main if isinstance(main, str) else ballot.otherwise


class Voter:
    """A mixer, and what following it would have won."""

    def __init__(self, mixer: Leader | Blend, reasons: Sequence[Reason],
                 otherwise: str = HINTS, head_start: float = 0) -> None:
        self.mixer, self.reasons, self.otherwise = mixer, reasons, otherwise
        self.forecast = 0j
        self.short_run, self.long_run = 0.0, head_start

    def update(self, move: int, clues: list[complex]) -> None:
        gain = payoff(best_reply(self.forecast), move) if self.forecast else 0
        self.short_run = 0.88 * self.short_run + gain
        self.long_run = 0.994 * self.long_run + gain
        self.forecast = self.mixer.update(ARROWS[move], clues)

    def ballot(self) -> Ballot:
        return Ballot(self.forecast, self.mixer.pulls, self.reasons,
                      self.otherwise)

    def score(self) -> float:
        return 0.24 * self.short_run + 0.11 * self.long_run


class Forecaster:
    """Forecasts the opponent's next move."""

    def __init__(self, weights: Weights) -> None:
        self.theirs: History = {}
        self.ours: History = {}
        # Predictors of our own moves show what an opponent who studies us is
        # about to conclude. The rival is one such opponent.
        self.of_them, self.of_us = every_predictor(), every_predictor()
        self.rival = Leader(len(self.of_us), memory=0.9, keenness=2)
        reasons: list[Reason] = [each.pattern for each in self.of_them]
        reasons += [ANSWERS] * (len(self.of_us) + 1)
        size = len(reasons)
        self.generalists = [
            Voter(Leader(size, memory=0.92, keenness=1.3), reasons),
            Voter(Leader(size, memory=0.998, keenness=1.4), reasons),
            Voter(Blend([0j] * size, caution=4, doubt=3), reasons),
        ]
        # Until the others have learned something, assume a person. Its clues
        # come ready weighed, so the blend only adjusts them to this one.
        self.people = People(weights)
        reasons = [each.pattern for each in self.people.habits.of_them]
        reasons += [ANSWERS, PEOPLE]
        self.psychologist = Voter(
            Blend([1] * len(reasons), caution=10, doubt=0), reasons,
            otherwise=PEOPLE, head_start=40)

    def update(self, our_move: int, their_move: int) -> Forecast:
        """Take in a round, and return the forecast for the next."""
        theirs, ours = self.theirs, self.ours
        record(theirs, their_move, our_move)
        record(ours, our_move, their_move)

        about_them = [predictor.update(theirs) for predictor in self.of_them]
        about_us = [predictor.update(ours) for predictor in self.of_us]
        rivals_move = best_reply(self.rival.update(ARROWS[our_move], about_us))
        clues = [*about_them, *about_us, 0.8 * ARROWS[rivals_move]]

        for voter in self.generalists:
            voter.update(their_move, clues)
        self.psychologist.update(their_move, self.people.clues(theirs, ours))
        voters = [*self.generalists, self.psychologist]
        says = softmax([voter.score() for voter in voters])
        return Forecast(average([voter.forecast for voter in voters], says),
                        dict(theirs), [voter.ballot() for voter in voters],
                        says)
