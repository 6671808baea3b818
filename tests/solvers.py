"""Simulated people, who try the puzzles and the campaign's last opponent."""

from random import Random

from rps.campaign.finale import Bluffer
from rps.match import streak
from rps.puzzle.daily import ROUNDS, fits, is_settled
from rps.rules import CLASSIC, MOVES

SHORT_MEMORY = 8  # rounds


def with_a_short_memory(puzzle):
    """Return the rounds of one who keeps one idea, and recalls a few rounds.

    When the idea fails, they change it as little as will fit those rounds.
    """
    rng, rounds, recalled = Random(puzzle.number), [], []
    idea = rng.choice(puzzle.every_rule)
    while not puzzle.is_over(rounds):
        cases = puzzle.cases(rounds)
        round_ = puzzle.round_after(rounds, idea.rulebook.answer_to(
            idea.move(cases, rounds)))
        recalled = [(cases, rounds[:], round_), *recalled][:SHORT_MEMORY]
        if not fits(idea, *recalled[0]):
            fitting = [rule for rule in puzzle.every_rule
                       if all(fits(rule, *each) for each in recalled)]
            kept = idea.meanings.items()
            idea = max(rng.sample(fitting, len(fitting)),
                       key=lambda rule: len(kept & rule.meanings.items()))
        rounds.append(round_)
    return rounds


def at_random(puzzle, seed=0):
    rng, rounds = Random(f"{puzzle.number} {seed}"), []
    while not puzzle.is_over(rounds):
        rounds.append(puzzle.round_after(rounds,
                                         rng.choice(puzzle.rulebook.moves)))
    return rounds


def wins_the_finale(seed, plan):
    """Play a few moves at random, and then follow a plan.

    "random" has none. "trusting" feeds it one move, and believes every slip.
    "knowing" does the same, but has found out which slips are bluffs.
    """
    rng, player, rounds = Random(seed), Bluffer(), []
    player.rng.seed(f"finale {seed}")
    food, dithering = rng.choice(MOVES), rng.randrange(5)
    expects_a_bluff = False
    while not is_settled(rounds, 5, ROUNDS):
        move, slip = rng.choice(MOVES), player.slip
        if slip and plan != "random":
            its = slip if expects_a_bluff else CLASSIC.answer_to(slip)
            move = CLASSIC.answer_to(its)
        elif plan != "random" and len(rounds) >= dithering:
            move = food
        rounds.append(CLASSIC.judge(move, player.move()))
        player.learn(rounds[-1].move2, move)
        expects_a_bluff = (plan == "knowing" and bool(slip)
                           and rounds[-1].winner == 1 and not expects_a_bluff)
    return streak(rounds) == 5


def answer_to_a_slip(slip, slips_beaten):
    """Return the winning move, for someone who has beaten every slip."""
    is_a_bluff = slips_beaten % 2 == 1
    return CLASSIC.answer_to(slip if is_a_bluff else CLASSIC.answer_to(slip))
