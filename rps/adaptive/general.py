"""The model for a game with any rules.

1. Many predictors each guess a player's next move from the recent rounds.
2. Each guess is turned into a few plans. A plan is a forecast of the
   opponent's move, together with our best reply.
3. The plans' forecasts are averaged. A plan gets more weight in the average if
   its replies have been winning.
"""

from collections import deque
from collections.abc import Sequence
from itertools import zip_longest
from math import inf
from operator import add, mul
from typing import NamedTuple

from rps.adaptive.arrows import softmax
from rps.rules import Rulebook
from rps.solver import payoffs

# The moves that a predictor looks at: the predicted player's own moves, the
# other player's moves, or both.
TRACKS = ("own", "other", "both")
# Decay factors for ContextCounts. Each time a move is counted, the older
# counts are multiplied by the factor, so 1.0 never forgets.
MEMORIES = (1.0, 0.7)
MAX_CONTEXT_ROUNDS = 3
MAX_MATCH_ROUNDS = 20
ROUNDS_KEPT = 1000
# Limits the memory use of one ContextCounts, which keeps about
# MAX_CELLS / (number of moves)**2 contexts. When it is full, the least
# recently used context is dropped.
MAX_CELLS = 20_000
# How many steps to think ahead. In step 1, we expect rock, so we choose paper.
# In step 2, we expect the opponent to foresee that and play scissors, so we
# choose rock. Each later step repeats that reasoning.
GUESS_DEPTH = 3
# Each pair is the (memory, sharpness) of one Weigher. The three WEIGHERS each
# produce a weighted average of the forecasts. TOP_WEIGHER then combines those
# three averages into one.
WEIGHERS = [(0.9, 1.0), (0.98, 0.5), (0.999, 0.2)]
TOP_WEIGHER = (0.995, 0.2)
# A forecast with less weight than this is left out of averages, to save time.
MIN_WEIGHT = 1e-4
REACTION_REASON = "how you seem to react to my moves"

MoveCounts = dict[int, float]  # keyed by the move's index


class ContextCounts:
    """Counts which moves have followed each short sequence of rounds.

    Each round is encoded as one character, called a symbol. A sequence of
    `length` symbols is called a context.
    """

    def __init__(self, length: int, memory: float, size: int) -> None:
        self.length, self._memory = length, memory
        self._max_contexts = MAX_CELLS // size**2 + size
        self._after: dict[str, MoveCounts] = {}
        self._context = ""

    def update(self, move: int, symbol: str) -> MoveCounts:
        """Record that `move` was played, and return counts for the next move.

        `symbol` is one character that encodes the round just played. The
        result says how often each move was played in the past, straight after
        the same last few symbols.
        """
        tally = {each: times * self._memory for each, times
                 in self._after.pop(self._context, {}).items()}
        tally[move] = tally.get(move, 0) + 1
        self._after[self._context] = tally
        if len(self._after) > self._max_contexts:
            del self._after[next(iter(self._after))]
        if self.length:
            self._context = (self._context + symbol)[-self.length:]
        return self._after.get(self._context, {})


class LongestMatch:
    """Predicts that an earlier sequence of rounds is repeating.

    It finds the longest earlier run of rounds that matches the latest rounds,
    and predicts the move that came next. For the search, each round is encoded
    as one character, called a symbol.
    """

    length = MAX_MATCH_ROUNDS

    def __init__(self) -> None:
        self._symbols, self._matched = "", 0
        self._moves: deque[int] = deque(maxlen=ROUNDS_KEPT)

    def update(self, move: int, symbol: str) -> MoveCounts:
        self._symbols = symbols = (self._symbols + symbol)[-ROUNDS_KEPT:]
        self._moves.append(move)
        for length in range(min(self._matched + 1, MAX_MATCH_ROUNDS), 0, -1):
            if (found := symbols.rfind(symbols[-length:], 0, -1)) >= 0:
                self._matched = length
                return {self._moves[found + length]: 1}
        self._matched = 0
        return {}


class MovePredictor(NamedTuple):
    side: int  # whose move is predicted: 1 for the opponent's, 0 for ours
    track: str
    record: ContextCounts | LongestMatch
    # For each move that this predictor has guessed, counts of what the
    # opponent then really played.
    reactions: ContextCounts


class Weigher:
    """Weights several forecasts by how much each would have won recently.

    Each round, old winnings are multiplied by `memory`. A higher `sharpness`
    gives more of the weight to the best forecasts.
    """

    def __init__(self, memory: float, sharpness: float) -> None:
        self._memory, self._sharpness = memory, sharpness
        self._scores: list[float] = []

    def record(self, gains: Sequence[float]) -> None:
        self._scores = [self._memory * score + gain for score, gain
                        in zip_longest(self._scores, gains, fillvalue=0)]

    def weights(self, advice: Sequence[object]) -> list[float]:
        """Return a weight for each item of `advice`. The weights add up to 1.

        An item that is None gets a weight of 0.
        """
        scores = self._scores or [0] * len(advice)
        return softmax([self._sharpness * score if each else -inf
                        for score, each in zip(scores, advice)])


class Plan(NamedTuple):
    expected: MoveCounts  # the probabilities of the opponent's moves
    move: int
    reason: str


class GeneralModel:
    """Forecasts the opponent's moves in a game with any rules.

    After each call to learn(), `advice` is the move to play next.
    """

    advice: str | None = None

    def __init__(self, rulebook: Rulebook) -> None:
        self._moves, table = rulebook.moves, payoffs(rulebook)
        # _against[other][move] is the payoff of `move` against `other`.
        self._against = list(zip(*table))
        size = len(table)
        # _answers[move] is what the opponent will play if they expect `move`
        # from us. If several replies are best, each is equally likely.
        self._answers = [_shares({move: 1 for move in range(size)
                                  if column[move] == max(column)})
                         for column in self._against]
        self._counters = [self._best_against(each) for each in self._answers]
        self._predictors = [
            MovePredictor(side, track, record, ContextCounts(1, 1, size))
            for side in (1, 0) for track in TRACKS
            for record in _records(track, size)]
        self._plans: list[Plan | None] = []
        self._weighers = [Weigher(*each) for each in WEIGHERS]
        self._top_weigher = Weigher(*TOP_WEIGHER)
        self._weigher_moves: list[int] = []  # each weigher's best move
        self._votes: MoveCounts = {}  # the forecast of the next move
        # How accurate recent forecasts have been: 0 means no better than
        # chance, and 1 means always right.
        self._accuracy = 0.0
        self._chosen: Plan | None = None
        self._last_chosen: Plan | None = None

    def learn(self, my_move: str, their_move: str) -> None:
        played = self._moves.index(my_move), self._moves.index(their_move)
        self._score_plans(played[1])
        self._plans = [plan for predictor in self._predictors
                       for plan in self._plans_from(predictor, played)]
        self._last_chosen, self._chosen = self._chosen, self._vote()
        self.advice = self._moves[self._chosen.move] if self._chosen else None

    def forecast(self) -> dict[str, float]:
        trust = max(0, self._accuracy)
        return {move: trust * self._votes.get(number, 0)
                + (1 - trust) / len(self._moves)
                for number, move in enumerate(self._moves)}

    def explain(self, move: str, was_advised: bool) -> str:
        """Explain `move`, which was played in the last round."""
        if self._last_chosen is None:
            return f"I had nothing to go on, so I played {move} at random."
        expected, _, reason = self._last_chosen
        if not was_advised:
            return (f"My guesses had been losing, so I drew {move} from the "
                    "mix that nobody can beat.")
        return (f"I expected {self._moves[_likeliest(expected)]}, so I played "
                f"{move}. I went by {reason}.")

    def _score_plans(self, their_move: int) -> None:
        gains = self._against[their_move]
        won = [gains[plan.move] if plan else 0 for plan in self._plans]
        for weigher in self._weighers:
            weigher.record(won)
        self._top_weigher.record([gains[move] for move in self._weigher_moves])
        chance = 1 / len(self._moves)
        hit = (self._votes.get(their_move, 0) - chance) / (1 - chance)
        self._accuracy += 0.1 * (hit - self._accuracy)

    def _plans_from(self, predictor: MovePredictor,
                    played: tuple[int, int]) -> list[Plan | None]:
        """Tell `predictor` about a round, and return plans for the next round.

        `played` is (our move, their move). A plan is a forecast of the
        opponent's move, together with our best reply. The list always has the
        same length, with None for any plan that cannot be made yet.
        """
        side, track, record, reactions = predictor
        own, other = played[side], played[1 - side]
        tally = record.update(own, chr(
            own * len(self._moves) + other if track == "both"
            else own if track == "own" else other))
        likeliest = _likeliest(tally) if tally else None
        reaction = reactions.update(
            played[1], chr(0 if likeliest is None else 1 + likeliest))
        if likeliest is None:
            return [None] * (GUESS_DEPTH + 1)
        plans: list[Plan | None] = []
        # `move` is a move that we might play next. If `side` is 0, the
        # predictor has guessed our own move, so use that guess. Otherwise it
        # has guessed the opponent's move, so use our best reply.
        move = likeliest
        if side:
            move = self._best_against(tally)
            plans.append(Plan(_shares(tally), move,
                              _reason(track, record.length)))
        # Each further plan assumes that the opponent will try to beat `move`.
        while len(plans) < GUESS_DEPTH:
            expected, move = self._answers[move], self._counters[move]
            plans.append(Plan(expected, move, REACTION_REASON))
        return [*plans, Plan(_shares(reaction), self._best_against(
            reaction), REACTION_REASON) if reaction else None]

    def _best_against(self, tally: MoveCounts) -> int:
        gains = [0.0] * len(self._moves)
        for move, times in tally.items():
            gains = list(map(add, gains, map(float(times).__mul__,
                                             self._against[move])))
        return gains.index(max(gains))

    def _vote(self) -> Plan | None:
        """Average the forecasts in `_plans`, and choose the best reply.

        Return both as a new Plan, or None if there are no forecasts yet.
        """
        if not any(self._plans):
            return None
        by_weigher = [each.weights(self._plans) for each in self._weighers]
        self._weigher_moves = [self._best_against(self._forecast_by(each))
                               for each in by_weigher]
        top_weights = self._top_weigher.weights(by_weigher)
        mixed = [sum(map(mul, top_weights, each)) for each in zip(*by_weigher)]
        self._votes = self._forecast_by(mixed)
        expected = _likeliest(self._votes)
        _, reason = max((weight * plan.expected.get(expected, 0), plan.reason)
                        for weight, plan in zip(mixed, self._plans) if plan)
        return Plan(self._votes, self._best_against(self._votes), reason)

    def _forecast_by(self, weights: list[float]) -> MoveCounts:
        votes: MoveCounts = {}
        for weight, plan in zip(weights, self._plans):
            if plan and weight > MIN_WEIGHT:
                for move, chance in plan.expected.items():
                    votes[move] = votes.get(move, 0) + weight * chance
        return votes


def _records(track: str, size: int) -> list[ContextCounts | LongestMatch]:
    # A ContextCounts of length 0 just counts how often each move was played,
    # so it would be the same for every `track`. Create it only for "own", to
    # avoid duplicates.
    lengths = range(0 if track == "own" else 1, MAX_CONTEXT_ROUNDS + 1)
    return [LongestMatch(), *(ContextCounts(length, memory, size)
                              for length in lengths for memory in MEMORIES)]


def _shares(tally: MoveCounts) -> MoveCounts:
    total = sum(tally.values())
    return {move: times / total for move, times in tally.items()}


def _likeliest(tally: MoveCounts) -> int:
    return max(tally, key=tally.__getitem__)


def _reason(track: str, length: int) -> str:
    if not length:
        return "your favourite moves"
    run = {"own": "move{} of yours", "other": "move{} of mine",
           "both": "round{}"}[track].format("s" if length > 1 else "")
    return f"what you played before, after the same {run}"
