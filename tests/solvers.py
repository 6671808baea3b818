"""Simulated people, who try the daily puzzle."""

from collections import Counter
from random import Random

from rps.puzzle import BEFORE_ROUND_1, MEANINGS, ROUNDS, TELLS, is_solved
from rps.rules import CLASSIC, MOVES
from tests.helpers import BEATEN_BY


def solve(puzzle, ideas_kept):
    """Return the rounds played by one who keeps some ideas for each tell.

    With 9 they reason perfectly, and with 0 they play at random. They take up
    new ideas, which fit the latest round, when all of theirs have failed.
    """
    rng, rounds, last = Random(puzzle.number), [], BEFORE_ROUND_1
    ideas = {tell: rng.sample(MEANINGS, ideas_kept) for tell in TELLS}
    while len(rounds) < ROUNDS and not is_solved(rounds):
        tell, its = puzzle.tells[len(rounds)], puzzle.move(rounds)
        votes = Counter(idea.move(last) for idea in ideas[tell])
        expected = max(votes, key=votes.get) if votes else rng.choice(MOVES)
        fitting = [idea for idea in MEANINGS if idea.move(last) == its]
        ideas[tell] = ([idea for idea in ideas[tell] if idea in fitting]
                       or rng.sample(fitting, min(ideas_kept, len(fitting))))
        rounds.append(last := CLASSIC.judge(BEATEN_BY[expected], its))
    return rounds
