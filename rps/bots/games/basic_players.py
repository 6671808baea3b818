"""Recognising the four basic players: rock, random, reflect and cycle."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from math import sqrt

from rps.bots.games.base import Findings
from rps.rules import Round
from rps.support.text import either

BASIC_PLAYERS = ("rock", "random", "reflect", "cycle")
# Patterns that recognise each basic player in a class name. The name is first
# put in lower case, and stripped of everything but letters.
NAMES = {"rock": "rock", "random": "random(i[sz]ed)?",
         "reflect": "reflect(ing|ion|ive|or)?", "cycle": "cycl(e|er|ic|ing)"}
NAME_FORM = "(player|bot)?(all|always|only)?{}(player|bot|strategy)?"
HINTS = {
    "reflect": "Does learn() keep the opponent's move, and does move() use "
               "it?",
    "cycle": "Does it record its last move, in move() or in learn()? If not, "
             "every round looks like the first."}
MOVES_SHOWN = 6


def intended_player(class_name: str) -> str | None:
    """Return the basic player that a class is named after, or None.

    >>> intended_player("AllRockPlayer"), intended_player("BeatRock")
    ('rock', None)
    """
    letters = "".join(filter(str.isalpha, class_name.lower()))
    for player, pattern in NAMES.items():
        if re.fullmatch(NAME_FORM.format(pattern), letters):
            return player
    return None


def likeness(games: list[list[Round]], moves: tuple[str, ...]) -> Findings:
    """Find whether player 1 plays like rock, random, reflect or cycle."""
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
    if is_fixed and len(set(own[0])) == size and (
            _looks_random(games[:1], moves)):
        return Findings(warnings=[(
            "its moves look random, but are the same in every game. Does it "
            "set a seed of its own?")])
    if not is_fixed and _looks_random(games, moves):
        return Findings(plays_like="random")
    return Findings(warnings=_warnings(games, moves))


def unlike_its_name(intended: str, findings: Findings,
                    games: list[list[Round]], moves: tuple[str, ...]) -> str:
    """Return a warning that a bot does not play as its name suggests.

    `intended` is the basic player that the bot's class is named after.
    """
    used = Counter(round_.move1 for game in games for round_ in game)
    unused = [move for move in moves if move not in used]
    if len(used) == 1:
        instead = f"always plays {min(used)}"
    elif findings.plays_like:
        instead = findings.likeness
    elif is_stuck(games):
        instead = "keeps to one move in each match"
    elif unused:
        instead = f"never plays {either(unused)}"
    elif intended == "random" and findings.warnings:
        instead = ("plays the same moves in every game. Does it set a seed of "
                   "its own?")
    else:
        mine, theirs, _ = zip(*games[0][:MOVES_SHOWN])
        shares = ", ".join(f"{move} {used[move] / used.total():.0%}"
                           for move in moves)
        instead = (f"answered {', '.join(theirs)} with {', '.join(mine)}. In "
                   f"all, it played {shares}")
    warning = f"it is named as the {intended} player, but it {instead}"
    if not warning.endswith("?"):
        warning += "."
    has_no_memory = is_stuck(games) or findings.plays_like == "random"
    if has_no_memory and intended in HINTS:
        warning += f" {HINTS[intended]}"
    return warning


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


def _looks_random(games: list[list[Round]], moves: tuple[str, ...]) -> bool:
    """Return True if player 1's moves pass chi-squared tests for randomness.

    Player 1 must play every move about equally often:

    - overall
    - against each opponent
    - whatever the two players played in the previous round
    - whatever player 1 played in the previous two rounds
    """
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
        chi_squared = sum((each[move] * len(moves) - each.total()) ** 2
                          / (len(moves) * each.total())
                          for each in counts.values() for move in moves)
        # The chance that truly random moves exceed this limit is under 0.01%.
        if chi_squared > freedom + 6 * sqrt(2 * freedom) + 6:
            return False
    return True
