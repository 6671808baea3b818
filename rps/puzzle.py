"""The daily puzzle: an opponent whose tells give its moves away.

A number must give the same puzzle in every release. So all chance here comes
from SHA-256, and nothing that goes into a Puzzle may change.
"""

from collections.abc import Sequence
from datetime import date, datetime
from hashlib import sha256
from itertools import count, cycle, islice, permutations, product
from typing import NamedTuple

from rps.players import Player
from rps.rules import CLASSIC, MOVES, Round
from rps.summary import result
from rps.support.text import counted

ROUNDS, STREAK = 30, 5  # to solve it, win STREAK in a row within ROUNDS
TELLS = ("grins", "blinks", "taps the table")
FIRST_DAY = date(2026, 1, 1)
BEFORE_ROUND_1 = CLASSIC.judge("rock", "rock")
# A puzzle is left out if it falls to any three moves, repeated blindly.
BLIND_PATTERNS = [*product(MOVES, repeat=3), *permutations(MOVES, 2)]
RULES = f"""\
Before each round, your opponent grins, blinks or taps the table. Each of \
those tells gives its move away, and means one of these all day:
  - it plays rock; or paper; or scissors
  - it copies your last move; or beats it; or loses to it
  - it repeats its own last move; or beats it; or loses to it
Win {STREAK} in a row within {ROUNDS} rounds. Before round 1, both last moves \
count as rock."""


class Meaning(NamedTuple):
    """A move, as steps on from rock, or from somebody's last move."""

    whose: str
    steps: int

    def move(self, last: Round) -> str:
        start = {"": "rock", "your": last.move1, "its own": last.move2}
        return MOVES[(MOVES.index(start[self.whose]) + self.steps) % 3]

    def __str__(self) -> str:
        if not self.whose:
            return MOVES[self.steps]
        words = ("the same as", "what beats", "what loses to")[self.steps]
        return f"{words} {self.whose} last move"


MEANINGS = [Meaning(whose, steps) for whose in ("", "your", "its own")
            for steps in range(3)]
EVERY_RULE = list(permutations(MEANINGS, len(TELLS)))


class Puzzle:
    """The puzzle with this `number`. Its methods take the rounds so far."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.hinted: list[str] = []  # the tells that have been given away
        for attempt in count():
            chance = sha256(f"rps puzzle {number} {attempt}".encode()).digest()
            rule = EVERY_RULE[int.from_bytes(chance, "big") % len(EVERY_RULE)]
            self.meanings = dict(zip(TELLS, rule))
            self.tells = [TELLS[byte % 3] for byte in chance[:ROUNDS]]
            if not any(map(self.falls_to, BLIND_PATTERNS)):
                break

    def move(self, rounds: Sequence[Round]) -> str:
        last = rounds[-1] if rounds else BEFORE_ROUND_1
        return self.meanings[self.tells[len(rounds)]].move(last)

    def falls_to(self, pattern: Sequence[str]) -> bool:
        """Say whether repeating some moves solves it."""
        rounds: list[Round] = []
        for move in islice(cycle(pattern), ROUNDS):
            rounds.append(CLASSIC.judge(move, self.move(rounds)))
            if is_solved(rounds):
                return True
        return False

    def hint(self, rounds: Sequence[Round]) -> str:
        """Give away the coming tell, or else another that is still secret."""
        secret = [tell for tell in (self.tells[len(rounds) % ROUNDS], *TELLS)
                  if tell not in self.hinted]
        self.hinted += secret[:1]
        return self.rule(self.hinted)

    def rule(self, tells: Sequence[str] = TELLS) -> str:
        return "\n".join(f"When it {tell}, it plays {self.meanings[tell]}."
                         for tell in tells)

    def by_tell(self, rounds: Sequence[Round]
                ) -> dict[str, list[tuple[Round, str]]]:
        """List, for each tell, the round before it and the move after it."""
        seen: dict[str, list[tuple[Round, str]]] = {tell: [] for tell in TELLS}
        for tell, last, now in zip(self.tells, [BEFORE_ROUND_1, *rounds],
                                   rounds):
            seen[tell].append((last, now.move2))
        return seen

    def score(self, rounds: Sequence[Round]) -> str:
        hints = len(self.hinted)
        return (f"{len(rounds) if is_solved(rounds) else 'X'}/{ROUNDS}"
                + (f" with {counted(hints, 'hint')}" if hints else ""))

    def line_to_share(self, rounds: Sequence[Round]) -> str:
        run = "".join(result(round_, 1)[0].upper() for round_ in rounds)
        return f"rps puzzle {self.number}: {self.score(rounds)} {run}"


class PuzzlePlayer(Player):
    """Plays a puzzle, from seat 2."""

    name = "the stranger"

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._rounds: list[Round] = []

    def move(self) -> str:
        return self._puzzle.move(self._rounds)

    def learn(self, my_move: str, their_move: str) -> None:
        self._rounds.append(CLASSIC.judge(their_move, my_move))

    def explain(self) -> str:
        return "That would be telling. Watch what I do before I move."


def streak(rounds: Sequence[Round]) -> int:
    """Count player 1's latest wins in a row."""
    wins = 0
    while wins < len(rounds) and rounds[-1 - wins].winner == 1:
        wins += 1
    return wins


def is_solved(rounds: Sequence[Round]) -> bool:
    return streak(rounds) >= STREAK


def todays_number() -> int:
    today = datetime.now().astimezone().date()
    return max(1, (today - FIRST_DAY).days + 1)
