"""Building each day's puzzle, and working out its par (the target score)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from functools import cached_property
from hashlib import sha256
from itertools import count, cycle, islice, permutations, product
from statistics import median_high
from typing import NamedTuple

from rps.match import streak
from rps.players import Player
from rps.puzzle.twists import HARD, USUAL, Rule
from rps.rules import Round

ROUNDS = 30  # the most rounds in one attempt at a puzzle
FIRST_DAY = date(2026, 1, 1)
LAST_NUMBER = 1_000_000
# An opening is the player's first few moves. To find par (the target score),
# rps solves the puzzle once from each possible opening. It makes the openings
# just long enough to have at least this many to try: 3 rounds in a game with
# three moves (27 openings), or 2 rounds in a game with five (25 openings).
MIN_OPENINGS = 25


class Sighting(NamedTuple):
    """The opponent's `move` in one round, and the moves that led up to it.

    `yours` has the player's previous moves, and `its` has the opponent's.
    """

    yours: list[str]
    its: list[str]
    move: str


class Puzzle:
    """The puzzle with this `number`.

    A puzzle does not store any rounds. The caller passes the rounds played so
    far to each method that needs them.
    """

    def __init__(self, number: int, is_hard: bool = False) -> None:
        self.number, self.is_hard = number, is_hard
        self.name = f"hard puzzle {number}" if is_hard else f"puzzle {number}"
        self.day = FIRST_DAY + timedelta(number - 1)
        self.twist = HARD[self.day.weekday()] if is_hard else USUAL
        self.every_rule = list(self.twist.rules())
        for attempt in count():
            seed = f"rps {self.name} {attempt}"
            self._choose_secret(sha256(seed.encode()).digest())
            # Choose a different secret rule if the player could solve the
            # puzzle just by repeating a short pattern, such as rock, paper.
            moves = self.rulebook.moves
            patterns = [*product(moves, repeat=3), *permutations(moves, 2)]
            if not any(map(self.falls_to, patterns)):
                break

    def _choose_secret(self, random_bytes: bytes) -> None:
        self.secret = self.every_rule[int.from_bytes(random_bytes, "big")
                                      % len(self.every_rule)]
        self.rulebook = self.secret.rulebook
        self.signs = [[group[byte // 3**place % len(group)]
                       for place, group in enumerate(self.twist.signs)]
                      for byte in random_bytes[:ROUNDS]]
        self.tells = list(map(" and ".join, self.signs))

    @property
    def opening(self) -> str:
        """The instructions that are shown before the first round."""
        past = "the earlier" if self.is_hard else "both last"
        return (f"{self.twist.opening}\nWin {self.twist.streak} in a row "
                f"within {ROUNDS} rounds. Before round 1, {past} moves count "
                f"as {self.secret.circle[0]}.")

    def cases(self, rounds: Sequence[Round]) -> list[str]:
        """Return the conditions, or "cases", that are true in the next round.

        For example, ["grins"] means that the opponent grins before it moves.
        The secret rule uses one of these cases to choose the opponent's move.
        """
        return self.twist.cases(self.signs[len(rounds)], rounds)

    def move(self, rounds: Sequence[Round]) -> str:
        return self.secret.move(self.cases(rounds), rounds)

    def round_after(self, rounds: Sequence[Round], move: str) -> Round:
        return self.rulebook.judge(move, self.move(rounds))

    def is_solved(self, rounds: Sequence[Round]) -> bool:
        return streak(rounds) >= self.twist.streak

    def is_over(self, rounds: Sequence[Round]) -> bool:
        return is_settled(rounds, self.twist.streak, ROUNDS)

    def falls_to(self, pattern: Sequence[str]) -> bool:
        """Return True if repeating `pattern` solves this puzzle."""
        rounds: list[Round] = []
        for move in islice(cycle(pattern), ROUNDS):
            rounds.append(self.round_after(rounds, move))
            if self.is_solved(rounds):
                return True
        return False

    def rule(self, cases: Iterable[str] | None = None) -> str:
        """Describe the secret rule, in sentences that start "When it".

        By default, the whole rule is described. Pass `cases` to describe only
        part: ["grins"] gives one sentence, "When it grins, it plays ...".
        """
        meanings, circle, _ = self.secret
        return "\n".join(
            f"When it {case}, it plays {meanings[case].words(circle)}."
            for case in (meanings if cases is None else cases))

    def by_case(self, rounds: Sequence[Round]) -> dict[str, list[Sighting]]:
        """Group the rounds by case (a condition such as "grins").

        The result has a key for every case that any possible rule uses, in a
        fixed order. If it had only the cases that the secret rule uses, the
        keys could help the player to guess that rule.
        """
        seen: dict[str, list[Sighting]] = {case: [] for case in self._cases}
        memory, first = self.twist.memory, self.secret.circle[0]
        yours = [first] * memory + [round_.move1 for round_ in rounds]
        its = [first] * memory + [round_.move2 for round_ in rounds]
        for number, round_ in enumerate(rounds):
            for case in self.cases(rounds[:number]):
                seen[case].append(Sighting(yours[number:number + memory],
                                           its[number:number + memory],
                                           round_.move2))
        return seen

    @cached_property
    def _cases(self) -> list[str]:
        return list(dict.fromkeys(case for rule in self.every_rule
                                  for case in rule.meanings))

    @cached_property
    def perfect_play(self) -> list[Round]:
        """The rounds that a player with perfect logic would play.

        Each round, that player lists the secret rules that are still possible,
        and chooses the move that would win against the most of them.
        """
        return self._play_perfectly([], self.every_rule)

    @cached_property
    def par(self) -> int:
        """The median number of rounds that a player with perfect logic needs.

        Even that player has to guess the first few moves. So the puzzle is
        played once for each possible sequence of guesses, to find the median.
        """
        moves = self.rulebook.moves
        runs: list[tuple[list[Round], list[Rule]]] = [([], self.every_rule)]
        while len(runs) < MIN_OPENINGS:
            runs = [self._after(rounds, rules, move)
                    for rounds, rules in runs for move in moves]
        return median_high(len(self._play_perfectly(*run)) for run in runs)

    def _play_perfectly(self, rounds: list[Round],
                        rules: list[Rule]) -> list[Round]:
        while not self.is_over(rounds):
            cases = self.cases(rounds)
            wins: Counter[str] = Counter()
            for (rulebook, its), times in Counter(
                    (rule.rulebook, rule.move(cases, rounds))
                    for rule in rules).items():
                wins.update({move: times for move in rulebook.moves
                             if rulebook.beats(move, its)})
            rounds, rules = self._after(
                rounds, rules, max(self.rulebook.moves, key=wins.__getitem__))
        return rounds

    def _after(self, rounds: list[Round], rules: list[Rule],
               move: str) -> tuple[list[Round], list[Rule]]:
        """Play `move`, and return updated versions of `rounds` and `rules`.

        A rule is kept only if it agrees with the new round.
        """
        cases, round_ = self.cases(rounds), self.round_after(rounds, move)
        return [*rounds, round_], [rule for rule in rules
                                   if fits(rule, cases, rounds, round_)]


class PuzzlePlayer(Player):
    """The opponent in a puzzle, who must be player 2."""

    name = "the stranger"

    def __init__(self, puzzle: Puzzle, so_far: Iterable[Round] = ()) -> None:
        self._puzzle, self._rounds = puzzle, list(so_far)

    def move(self) -> str:
        return self._puzzle.move(self._rounds)

    def learn(self, my_move: str, their_move: str) -> None:
        self._rounds.append(self._puzzle.rulebook.judge(their_move, my_move))

    def explain(self) -> str:
        return "That would be telling. Watch what I do before I move."


def fits(rule: Rule, cases: Sequence[str], before: Sequence[Round],
         round_: Round) -> bool:
    """Return True if `rule` predicts the opponent's move and the result."""
    return round_ == rule.rulebook.judge(round_.move1,
                                         rule.move(cases, before))


def is_settled(rounds: Sequence[Round], needed: int, length: int) -> bool:
    """Return True if the outcome of the match is decided.

    It is decided once player 1 has `needed` wins in a row, or can no longer
    get them within the match's limit of `length` rounds.
    """
    wins = streak(rounds)
    return wins >= needed or wins + length - len(rounds) < needed


def today() -> date:
    return datetime.now().astimezone().date()


def todays_number() -> int:
    return max(1, (today() - FIRST_DAY).days + 1)
