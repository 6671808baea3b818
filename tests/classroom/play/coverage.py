"""Simulated entrants whose true score is known."""

from random import Random
from statistics import fmean

from rps.classroom.play.scores import Series, interval, ranks
from rps.classroom.play.settings import default_matches

BOUNDS = -100, 100


def rare(chance, usually=100, rarely=-100):
    return (usually + chance * (rarely - usually),
            lambda rng: rarely if rng.random() < chance else usually)


# Each kind of pairing: its true mean, and how to draw one match's score.
NOISY = 0, lambda rng: rng.gauss(0, 2.6)
STEADY = 40, lambda rng: 40
FIRST_MOVE = 100 / 3, lambda rng: rng.choice([0, 0, 100])
ALL_OR_NOTHING = 0, lambda rng: rng.choice([-100, 0, 100])
SKEWED = 10, lambda rng: rng.expovariate(1 / 10)
FIELDS = {
    "one noisy": [NOISY],
    "twenty noisy": [NOISY] * 20,
    "one that turns on the first move": [FIRST_MOVE],
    "one all-or-nothing, nine steady": [ALL_OR_NOTHING, *[STEADY] * 9],
    "a mixed field of ten": [NOISY, STEADY, FIRST_MOVE, SKEWED, NOISY] * 2,
    **{f"one, with a rout {chance:.0%} of the time": [rare(chance)]
       for chance in (0.01, 0.04, 0.1, 0.31, 0.5)},
    "ten, each with a rout 4% of the time": [rare(0.04)] * 10,
}


def intervals(field, matches, trials):
    rng = Random(1)
    return [interval([Series([draw(rng) for _ in range(matches)])
                      for _, draw in field], BOUNDS) for _ in range(trials)]


def misranked(field, matches, trials):
    """Return how often an entrant is ranked apart from an exact equal.

    An equal with no interval of its own is the easiest of all to part from.
    """
    truth = fmean(mean for mean, _ in field)
    return fmean(not low - 1e-9 <= truth <= high + 1e-9
                 for low, high in intervals(field, matches, trials))


def parted(size, gap, spread, trials, noise=2.6):
    """Return how often two of a field are ranked apart, at the defaults.

    Their true scores differ by `gap`. Each beats half of the others by
    `spread`, and loses to the rest by as much.
    """
    rng, matches = Random(1), default_matches(size)
    between = gap / 2 if size == 2 else 0
    edge = 0 if size == 2 else gap * (size - 1) / (size - 2) / 2

    def series(mean):
        return Series([rng.gauss(mean, noise) for _ in range(matches)])

    def is_parted():
        theirs = series(between)
        records = [[Series([sign * each for each in theirs.scores]), *(
            series(sign * edge + max(0, spread - edge) * (-1) ** other)
            for other in range(size - 2))] for sign in (1, -1)]
        return ranks([interval(each, BOUNDS) for each in records]) != [1, 1]

    return fmean(is_parted() for _ in range(trials))
