"""The mind for any game: many counts, a few plans from each, and a vote."""

from collections import deque
from collections.abc import Sequence
from itertools import zip_longest
from math import inf
from operator import add, mul
from typing import NamedTuple

from rps.adaptive.arrows import softmax
from rps.rules import Rulebook
from rps.solver import payoffs

TRACKS = ("own", "other", "both")  # whose moves a predictor goes by
MEMORIES = (1.0, 0.7)  # what is left of a count, each time it is added to
LONGEST_COUNTED, LONGEST_ECHO, ROUNDS_KEPT = 3, 20, 1000  # rounds
MOST_CELLS = 20_000  # in a Counts, of which those used longest ago make room
BLUFFS = 3  # beat it, beat the answer to that, and again
# A judge gives each plan a say that grows with what it has won lately. Each
# has a memory and a keenness, and the judges are judged in the same way.
JUDGES = [(0.9, 1.0), (0.98, 0.5), (0.999, 0.2)]
JUDGE_OF_JUDGES = (0.995, 0.2)
FAINT = 1e-4  # a say too small to be worth adding up
STUDYING = "how you seem to react to my moves"

Tally = dict[int, float]  # by the number of a move


class Counts:
    """What has followed each run of `length` signs."""

    def __init__(self, length: int, memory: float, size: int) -> None:
        self.length, self._memory = length, memory
        self._room = MOST_CELLS // size**2 + size
        self._after: dict[str, Tally] = {}
        self._run = ""

    def update(self, move: int, sign: str) -> Tally:
        """Count `move`, and return what has followed the run up to `sign`."""
        tally = {each: times * self._memory for each, times
                 in self._after.pop(self._run, {}).items()}
        tally[move] = tally.get(move, 0) + 1
        self._after[self._run] = tally
        if len(self._after) > self._room:
            del self._after[next(iter(self._after))]
        self._run = (self._run + sign)[-self.length:] if self.length else ""
        return self._after.get(self._run, {})


class Echo:
    """What followed the longest earlier run of signs that is like this one."""

    length = LONGEST_ECHO

    def __init__(self) -> None:
        self._signs, self._matched = "", 0
        self._moves: deque[int] = deque(maxlen=ROUNDS_KEPT)

    def update(self, move: int, sign: str) -> Tally:
        self._signs = signs = (self._signs + sign)[-ROUNDS_KEPT:]
        self._moves.append(move)
        for length in range(min(self._matched + 1, LONGEST_ECHO), 0, -1):
            if (found := signs.rfind(signs[-length:], 0, -1)) >= 0:
                self._matched = length
                return {self._moves[found + length]: 1}
        self._matched = 0
        return {}


class Predictor(NamedTuple):
    side: int  # 1 if it predicts the opponent, and 0 if it predicts us
    track: str
    record: Counts | Echo
    reactions: Counts  # what the opponent did, when this predicted the same


class Judge:
    """Shares out a say of 1 among advisers, by what each has won lately."""

    def __init__(self, memory: float, keenness: float) -> None:
        self._memory, self._keenness = memory, keenness
        self._scores: list[float] = []

    def hear(self, gains: Sequence[float]) -> None:
        self._scores = [self._memory * score + gain for score, gain
                        in zip_longest(self._scores, gains, fillvalue=0)]

    def says(self, advice: Sequence[object]) -> list[float]:
        """An adviser that has no advice this round has no say."""
        scores = self._scores or [0] * len(advice)
        return softmax([self._keenness * score if each else -inf
                        for score, each in zip(scores, advice)])


class Plan(NamedTuple):
    expected: Tally  # the chances of the opponent's moves
    move: int
    reason: str


class GeneralMind:
    """Advises a move, from the rounds so far."""

    advice: str | None = None

    def __init__(self, rulebook: Rulebook) -> None:
        self._moves, table = rulebook.moves, payoffs(rulebook)
        self._against = list(zip(*table))  # each move's payoff against one
        size = len(table)
        # Who expects a move may play any of those that do best against it.
        self._answers = [_shares({move: 1 for move in range(size)
                                  if column[move] == max(column)})
                         for column in self._against]
        self._counters = [self._best_against(each) for each in self._answers]
        self._predictors = [Predictor(side, track, record, Counts(1, 1, size))
                            for side in (1, 0) for track in TRACKS
                            for record in _records(track, size)]
        self._plans: list[Plan | None] = []
        self._judges = [Judge(*each) for each in JUDGES]
        self._chief = Judge(*JUDGE_OF_JUDGES)
        self._verdicts: list[int] = []  # each judge's move
        self._votes: Tally = {}  # for what the opponent will play
        self._accuracy = 0.0  # beyond chance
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
        for judge in self._judges:
            judge.hear(won)
        self._chief.hear([gains[move] for move in self._verdicts])
        chance = 1 / len(self._moves)
        hit = (self._votes.get(their_move, 0) - chance) / (1 - chance)
        self._accuracy += 0.1 * (hit - self._accuracy)

    def _plans_from(self, predictor: Predictor,
                    played: tuple[int, int]) -> list[Plan | None]:
        """Tell a predictor of a round, and make plans from its answer."""
        side, track, record, reactions = predictor
        own, other = played[side], played[1 - side]
        tally = record.update(own, chr(
            own * len(self._moves) + other if track == "both"
            else own if track == "own" else other))
        likeliest = _likeliest(tally) if tally else None
        reaction = reactions.update(
            played[1], chr(0 if likeliest is None else 1 + likeliest))
        if likeliest is None:
            return [None] * (BLUFFS + 1)
        plans: list[Plan | None] = []
        move = likeliest  # of ours, which they may expect
        if side:
            move = self._best_against(tally)
            plans.append(Plan(_shares(tally), move,
                              _reason(track, record.length)))
        while len(plans) < BLUFFS:
            expected, move = self._answers[move], self._counters[move]
            plans.append(Plan(expected, move, STUDYING))
        return [*plans, Plan(_shares(reaction), self._best_against(
            reaction), STUDYING) if reaction else None]

    def _best_against(self, tally: Tally) -> int:
        gains = [0.0] * len(self._moves)
        for move, times in tally.items():
            gains = list(map(add, gains, map(float(times).__mul__,
                                             self._against[move])))
        return gains.index(max(gains))

    def _vote(self) -> Plan | None:
        """Return the best move against the forecast, and the main reason."""
        if not any(self._plans):
            return None
        says = [judge.says(self._plans) for judge in self._judges]
        self._verdicts = [self._best_against(self._forecast_by(each))
                          for each in says]
        weights = self._chief.says(says)
        mixed = [sum(map(mul, weights, each)) for each in zip(*says)]
        self._votes = self._forecast_by(mixed)
        expected = _likeliest(self._votes)
        _, reason = max((say * plan.expected.get(expected, 0), plan.reason)
                        for say, plan in zip(mixed, self._plans) if plan)
        return Plan(self._votes, self._best_against(self._votes), reason)

    def _forecast_by(self, says: list[float]) -> Tally:
        votes: Tally = {}
        for say, plan in zip(says, self._plans):
            if plan and say > FAINT:
                for move, chance in plan.expected.items():
                    votes[move] = votes.get(move, 0) + say * chance
        return votes


def _records(track: str, size: int) -> list[Counts | Echo]:
    # With a run of no signs, every track would count the same.
    lengths = range(track != "own", LONGEST_COUNTED + 1)
    return [Echo(), *(Counts(length, memory, size) for length in lengths
                      for memory in MEMORIES)]


def _shares(tally: Tally) -> Tally:
    total = sum(tally.values())
    return {move: times / total for move, times in tally.items()}


def _likeliest(tally: Tally) -> int:
    return max(tally, key=tally.__getitem__)


def _reason(track: str, length: int) -> str:
    if not length:
        return "your favourite moves"
    run = {"own": "move{} of yours", "other": "move{} of mine",
           "both": "round{}"}[track].format("s" * (length > 1))
    return f"what you played before, after the same {run}"
