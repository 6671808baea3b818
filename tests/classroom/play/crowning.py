"""Simulated playoffs, between two rivals whose true difference is known."""

from collections import Counter
from itertools import product
from random import Random

from rps.classroom.play.playoff import Playoff
from rps.classroom.play.scores import Series

RIVALS = ("a", "b")
# How to draw one match's score. Between the rivals it gets a random sign.
PAIRINGS = {
    "noisy": lambda rng: rng.gauss(0, 2.6),
    "all-or-nothing": lambda rng: rng.choice([-100, 100]),
    "skewed": lambda rng: min(100, rng.expovariate(1 / 10)),
    "rarely decisive": lambda rng: 100 * (rng.random() < 0.2),
    "very rarely decisive": lambda rng: 100 * (rng.random() < 0.02),
}
# Whether the rivals play each other, and how many others they both play.
FIELDS = {"alone": (True, 0), "in a field of 6": (True, 4),
          "--against 1": (False, 1), "--against 4": (False, 4)}


def leaders(draw, field, matches, rng, edge):
    """Play one tournament off. Rival a is better by `edge` in each match."""
    meet, others = field
    scores = {name: {} for name in RIVALS}

    def play(name, opponent, length):
        played = scores[name].setdefault(opponent, Series([])).scores
        while len(played) < length:
            if opponent in RIVALS:
                score = rng.choice([-1, 1]) * draw(rng) + edge
                played.append(score if name == "a" else -score)
                scores[opponent].setdefault(name, Series([])).scores.append(
                    -played[-1])
            else:
                played.append(draw(rng) + edge * (name == "a"))

    stage = dict.fromkeys([*product(RIVALS, range(others)),
                           *([RIVALS] if meet else [])], matches)
    playoff = Playoff(matches, (-100, 100))
    while stage:
        for (name, opponent), length in stage.items():
            play(name, opponent, length)
        stage = playoff.next_stage(scores)
    return playoff.verdict(scores).leaders


def crowned(draw, field, matches, trials, edge=0):
    """Return the share of playoffs that each rival wins alone."""
    rng = Random(1)
    verdicts = Counter(tuple(leaders(draw, field, matches, rng, edge))
                       for _ in range(trials))
    return [verdicts[(name,)] / trials for name in RIVALS]
