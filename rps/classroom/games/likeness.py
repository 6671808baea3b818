"""Which of the four basic players a bot behaves as, and what looks amiss."""

from collections import Counter, defaultdict
from itertools import pairwise
from math import sqrt

from rps.classroom.games.base import Findings
from rps.rules import Round
from rps.support.text import either

BASIC_PLAYERS = ("rock", "random", "reflect", "cycle")


def likeness(games: list[list[Round]], moves: tuple[str, ...]) -> Findings:
    """Judge player 1 by its moves alone, which must fit in every game."""
    own = [tuple(round_.move1 for round_ in game) for game in games]
    size = len(moves)
    rock = "rock" if "rock" in moves else moves[0]
    if all(set(played) == {rock} for played in own):
        return Findings(plays_like="rock")
    if all(now.move1 == last.move2 for game in games
           for last, now in pairwise(game)):
        return Findings(plays_like="reflect")
    if all(len(set(played[:size])) == size and played[size:] == played[:-size]
           for played in own):
        return Findings(plays_like="cycle", is_backwards=all(
            now == moves[moves.index(last) - 1] for played in own
            for last, now in pairwise(played[:size])))
    is_fixed = len(set(own)) == 1
    if is_fixed and len(set(own[0])) == size and _is_even(games[:1], moves):
        return Findings(warnings=[(
            "its moves look random, but are the same in every game. Does it "
            "set a seed of its own?")])
    if not is_fixed and _is_even(games, moves):
        return Findings(plays_like="random")
    return Findings(warnings=_warnings(games, moves))


def is_stuck(games: list[list[Round]]) -> bool:
    return all(len({round_.move1 for round_ in game[1:]}) <= 1
               for game in games)


def _warnings(games: list[list[Round]], moves: tuple[str, ...]) -> list[str]:
    used = {round_.move1 for game in games for round_ in game}
    if len(used) == 1:
        return [f"it is stuck on one move, and always plays {min(used)}."]
    if is_stuck(games):
        return [("it is stuck on one move in each match, whatever its "
                 "opponent does. Does it learn its own move, and not theirs?")]
    unused = [move for move in moves if move not in used]
    return [f"it never plays {either(unused)}."] if unused else []


def _is_even(games: list[list[Round]], moves: tuple[str, ...]) -> bool:
    """Say whether no clue makes one move likelier, by chi-squared tests."""
    seen: dict[str, dict[object, Counter[str]]] = defaultdict(
        lambda: defaultdict(Counter))
    for number, game in enumerate(games):
        for before, last, now in zip(game, game[1:], game[2:]):
            clues = {"none": 0, "opponent": number, "last round": last,
                     "own moves": (before.move1, last.move1)}
            for clue, value in clues.items():
                seen[clue][value][now.move1] += 1
    for counts in seen.values():
        freedom = len(counts) * (len(moves) - 1)
        misfit = sum((each[move] * len(moves) - each.total()) ** 2
                     / (len(moves) * each.total())
                     for each in counts.values() for move in moves)
        # True chance goes over this less than once in 10,000 times.
        if misfit > freedom + 6 * sqrt(2 * freedom) + 6:
            return False
    return True
