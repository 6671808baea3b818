"""Whether a count could be luck, by exact binomial tests."""

from math import exp, lgamma, log

from rps.support.text import counted

USUAL_LUCK = 0.05  # what luck does more often than this is put down to luck
RAREST_NAMED = 1_000_000


def chance_of_luck(wins: int, losses: int) -> float:
    """Return how often luck alone gives either side a lead this large.

    This is the two-sided sign test. Draws say nothing of who is better.

    >>> round(chance_of_luck(8, 2), 4)
    0.1094
    """
    return min(1.0, 2 * exp(-surprise(max(wins, losses), wins + losses, 0.5)))


def could_be_luck(wins: int, losses: int) -> bool:
    """Say whether a score is too close to show who is better."""
    return chance_of_luck(wins, losses) >= USUAL_LUCK


def describe_luck(wins: int, losses: int) -> str:
    """Say, in a sentence or two, whether a score could be luck."""
    score = f"{counted(wins, 'win')} to {counted(losses, 'loss', 'losses')}"
    chance = chance_of_luck(wins, losses)
    if chance > 0.5:
        return f"{score} is too close to show who is better."
    if could_be_luck(wins, losses):
        return (f"{score} could be luck: {chance:.0%} of games between equal "
                "players are at least that one-sided.")
    often = ("less than 1 game in a million" if chance * RAREST_NAMED < 1 else
             f"only about 1 game in {float(f'{1 / chance:.2g}'):,.0f}")
    return (f"{score} is unlikely to be luck: between equal players, {often} "
            "is that one-sided.")


def surprise(hits: int, tries: int, chance: float) -> float:
    """Return -log of the probability of `hits` or more by luck alone."""
    if hits <= tries * chance:
        return 0.0
    exactly = (lgamma(tries + 1) - lgamma(hits + 1) - lgamma(tries - hits + 1)
               + hits * log(chance) + (tries - hits) * log(1 - chance))
    term = or_more = 1.0  # relative to exactly `hits`, so nothing underflows
    for more in range(hits, tries):
        term *= (tries - more) / (more + 1) * chance / (1 - chance)
        or_more += term
        if term < 1e-12:
            break
    return -exactly - log(or_more)
