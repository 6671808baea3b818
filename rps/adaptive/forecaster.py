"""Forecasting the opponent's next move in the classic game.

1. Many predictors each make a simple guess at the move, called a clue.
2. Four models, called mixers, each combine clues into a forecast.
3. The four forecasts are averaged. A mixer gets more weight in the average if
   its earlier forecasts have been winning.
"""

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

# How a guess is explained to the opponent: by a Pattern in their moves, or by
# a fixed phrase.
Reason = Pattern | str
PEOPLE_REASON = "what most people do after moves like yours"
REACTION_REASON = "how you seem to react to my moves"
VAGUE_REASON = "many faint hints"


class Ballot(NamedTuple):
    """One mixer's forecast, and how much each clue contributed.

    A mixer is a model that combines many simple guesses, called clues.
    """

    arrow: complex
    # Each clue's part of the forecast, keyed by its index in `reasons`.
    contributions: dict[int, complex]
    reasons: Sequence[Reason]
    # The reason to give if no Pattern is clear enough to tell the opponent.
    fallback_reason: str


class Forecast(NamedTuple):
    """The combined forecast, with the details needed to explain it."""

    arrow: complex
    history: History  # the rounds so far, where "own" means the opponent
    ballots: list[Ballot]
    vote_weights: list[float]

    def reason_for(self, move: int) -> Reason:
        """Return the main reason for expecting the opponent to play `move`.

        The reason is taken from the ballot (one of the forecasts that were
        averaged) that favoured `move` the most.
        """
        support = [weight * leanings(ballot.arrow)[move]
                   for ballot, weight in zip(self.ballots, self.vote_weights)]
        ballot = self.ballots[support.index(max(support))]
        ranked = sorted(((leanings(part)[move], ballot.reasons[index])
                         for index, part in ballot.contributions.items()),
                        key=lambda pair: -pair[0])
        heaviest, main = ranked[0]
        for weight, reason in ranked:
            # Prefer a Pattern to a fixed phrase, because a Pattern comes with
            # evidence, such as "5 of 6 times". Accept one with more than half
            # the top weight, because several of the top reasons often describe
            # the same habit.
            if (weight > max(0, heaviest / 2) and isinstance(reason, Pattern)
                    and reason.backs(self.history, move)):
                return reason
        return main if isinstance(main, str) else ballot.fallback_reason


class Voter:
    """Holds one forecasting model (`mixer`), and scores its past forecasts.

    The score measures how much we would have won by following the forecasts.
    """

    def __init__(self, mixer: Leader | Blend, reasons: Sequence[Reason],
                 fallback_reason: str = VAGUE_REASON,
                 head_start: float = 0) -> None:
        self.mixer, self.reasons = mixer, reasons
        self.fallback_reason = fallback_reason
        self.forecast = 0j
        self.short_run, self.long_run = 0.0, head_start

    def update(self, move: int, clues: list[complex]) -> None:
        gain = payoff(best_reply(self.forecast), move) if self.forecast else 0
        self.short_run = 0.88 * self.short_run + gain
        self.long_run = 0.994 * self.long_run + gain
        self.forecast = self.mixer.update(ARROWS[move], clues)

    def ballot(self) -> Ballot:
        return Ballot(self.forecast, self.mixer.contributions, self.reasons,
                      self.fallback_reason)

    def score(self) -> float:
        return 0.24 * self.short_run + 0.11 * self.long_run


class Forecaster:
    """Forecasts the opponent's next move."""

    def __init__(self, weights: Weights) -> None:
        self.theirs: History = {}
        self.ours: History = {}
        # Also predict our own moves, to see what an opponent who studies us
        # will expect. `rival` simulates such an opponent.
        self.of_them, self.of_us = every_predictor(), every_predictor()
        self.rival = Leader(len(self.of_us), memory=0.9, sharpness=2)
        reasons: list[Reason] = [each.pattern for each in self.of_them]
        reasons += [REACTION_REASON] * (len(self.of_us) + 1)
        size = len(reasons)
        self.general_voters = [
            Voter(Leader(size, memory=0.92, sharpness=1.3), reasons),
            Voter(Leader(size, memory=0.998, sharpness=1.4), reasons),
            Voter(Blend([0j] * size, prior_strength=4, min_merit=3), reasons),
        ]
        # `people_voter` assumes that the opponent is a typical person. Its
        # head start makes it the most trusted voter in the early rounds.
        self.people = People(weights)
        reasons = [each.pattern for each in self.people.habits.of_them]
        reasons += [REACTION_REASON, PEOPLE_REASON]
        # Blend starts with a weight of 1 for every guess, because the guesses
        # from `self.people` are already weighted.
        self.people_voter = Voter(
            Blend([1] * len(reasons), prior_strength=10, min_merit=0),
            reasons, fallback_reason=PEOPLE_REASON, head_start=40)

    def update(self, our_move: int, their_move: int) -> Forecast:
        """Record a round, and return the forecast for the next round."""
        theirs, ours = self.theirs, self.ours
        record(theirs, their_move, our_move)
        record(ours, our_move, their_move)

        about_them = [predictor.update(theirs) for predictor in self.of_them]
        about_us = [predictor.update(ours) for predictor in self.of_us]
        rivals_move = best_reply(self.rival.update(ARROWS[our_move], about_us))
        clues = [*about_them, *about_us, 0.8 * ARROWS[rivals_move]]

        for voter in self.general_voters:
            voter.update(their_move, clues)
        self.people_voter.update(their_move, self.people.clues(theirs, ours))
        voters = [*self.general_voters, self.people_voter]
        vote_weights = softmax([voter.score() for voter in voters])
        arrow = average([voter.forecast for voter in voters], vote_weights)
        return Forecast(arrow, dict(theirs),
                        [voter.ballot() for voter in voters], vote_weights)
