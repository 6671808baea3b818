"""Simulated entrants whose true score is known."""

from random import Random
from statistics import fmean

from rps.classroom.play.intervals import interval

# Each kind of pairing: its true mean, and how to draw one match's score.
NOISY = 0, lambda rng: rng.gauss(0, 2.6)
STEADY = 40, lambda rng: 40
FIRST_MOVE = 100 / 3, lambda rng: rng.choice([0, 0, 100])
ALL_OR_NOTHING = 0, lambda rng: rng.choice([-100, 0, 100])
SKEWED = 10, lambda rng: rng.expovariate(1 / 10)
FIELDS = {
    "one noisy opponent": [NOISY],
    "twenty noisy opponents": [NOISY] * 20,
    "one that turns on the first move": [FIRST_MOVE],
    "one all-or-nothing, nine steady": [ALL_OR_NOTHING, *[STEADY] * 9],
    "a mixed field of ten": [NOISY, STEADY, FIRST_MOVE, SKEWED, NOISY] * 2,
}


def coverage(field, matches, trials):
    """Return the share of intervals that hold the true score."""
    rng, truth = Random(1), fmean(mean for mean, _ in field)
    intervals = (interval([[draw(rng) for _ in range(matches)]
                           for _, draw in field]) for _ in range(trials))
    return fmean(low <= truth <= high for low, high in intervals)
