"""Exact binomial tests of whether a count could be luck."""

from math import exp, lgamma, log

from rps.support.text import counted

# A score could be luck if its p-value is at least this large.
SIGNIFICANCE_LEVEL = 0.05
MAX_ODDS_SHOWN = 1_000_000


def chance_of_luck(wins: int, losses: int) -> float:
    """Return the probability that luck gives either side a lead this large.

    This is the two-sided sign test. It ignores draws.

    >>> round(chance_of_luck(8, 2), 4)
    0.1094
    """
    return min(1.0, 2 * exp(-surprise(max(wins, losses), wins + losses, 0.5)))


def could_be_luck(wins: int, losses: int) -> bool:
    """Return True if a score is too close to show who is better."""
    return chance_of_luck(wins, losses) >= SIGNIFICANCE_LEVEL


def describe_luck(wins: int, losses: int) -> str:
    """Return a sentence that says whether a score could be luck."""
    score = f"{counted(wins, 'win')} to {counted(losses, 'loss', 'losses')}"
    chance = chance_of_luck(wins, losses)
    if chance > 0.5:
        return f"{score} is too close to show who is better."
    if could_be_luck(wins, losses):
        return (f"{score} could be luck: {chance:.0%} of games between equal "
                "players are at least that one-sided.")
    if chance * MAX_ODDS_SHOWN < 1:
        often = "less than 1 game in a million"
    else:
        odds = float(f"{1 / chance:.2g}")  # two significant figures
        often = f"only about 1 game in {odds:,.0f}"
    return (f"{score} is unlikely to be luck: between equal players, {often} "
            "is that one-sided.")


def surprise(hits: int, tries: int, chance: float) -> float:
    """Return -log(p), where p is the p-value of a one-sided binomial test.

    p is the probability of at least `hits` successes in `tries` attempts, if
    each succeeds with probability `chance`. Return 0 if `hits` is no more than
    the expected number.
    """
    if hits <= tries * chance:
        return 0.0
    exactly = (lgamma(tries + 1) - lgamma(hits + 1) - lgamma(tries - hits + 1)
               + hits * log(chance) + (tries - hits) * log(1 - chance))
    # Sum P(hits) + P(hits + 1) + ... + P(tries), where P(n) is the probability
    # of exactly n successes. Divide each term by P(hits), to avoid underflow.
    term = or_more = 1.0
    for more in range(hits, tries):
        term *= (tries - more) / (more + 1) * chance / (1 - chance)
        or_more += term
        if term < 1e-12:
            break
    return -exactly - log(or_more)
