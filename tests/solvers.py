"""Simulated people, who try the puzzles and the campaign's last opponent."""

from random import Random

from rps.arcade.finale import LooseLips
from rps.puzzle.daily import ROUNDS, fits, is_settled, streak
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


def wins_the_finale(seed, feeds, bluffs):
    """Play a few moves at random. Then feed it one, and bluff every slip."""
    rng, player, rounds = Random(seed), LooseLips(), []
    player.rng.seed(f"finale {seed}")
    food, dithering = rng.choice(MOVES), rng.randrange(5)
    while not is_settled(rounds, 5, ROUNDS):
        move = rng.choice(MOVES)
        if player.slip and bluffs:
            move = CLASSIC.answer_to(CLASSIC.answer_to(player.slip))
        elif feeds and len(rounds) >= dithering:
            move = food
        rounds.append(CLASSIC.judge(move, player.move()))
        player.learn(rounds[-1].move2, move)
    return streak(rounds) == 5
