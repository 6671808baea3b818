"""A game as text: a way to win on each line, as in "well swallows rock"."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from rps.rules import Rulebook
from rps.support.errors import UserError
from rps.support.files import refuse_unless_a_file
from rps.support.text import UNREADABLE, brief, decode, folded, one_line

__all__ = ["load_rulebook"]

MOST_MOVES, LONGEST_MOVE, LONGEST_VERB = 101, 40, 100
LARGEST_FILE = 2**21  # bytes
ALIKE = 0.75  # as are rock and rcok
# What is around a rule that is written as a sentence, or as one of a list.
TRIMMINGS = re.compile(r"^\s*([-*\N{BULLET}]|\d+[.)])\s|[.,;!]\s*$")
NO_WIN = re.compile(r"(ties?|draws?)( with| against)?|loses? (to|against)"
                    r"|(is|are|gets?) .* by")
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad\0\x1a"))


class WayToWin(NamedTuple):
    line: int
    winner: str
    verb: str
    loser: str


def load_rulebook(path: str | os.PathLike[str]) -> Rulebook:
    """Read a rules file. A ValueError names the line that is wrong."""
    name, file = one_line(os.fspath(path)), Path(os.path.expanduser(path))
    refuse_unless_a_file(file)
    try:
        with file.open("rb") as stream:
            data = stream.read(LARGEST_FILE + 1)
    except OSError as error:
        raise UserError(f"cannot read {name}: {error.strerror}") from None
    if len(data) > LARGEST_FILE:
        raise UserError(f"{name} is over the limit of a rules file, "
                        f"{LARGEST_FILE >> 20} MiB")
    try:
        return read_rules(decode(data), finds_typos=True)
    except ValueError as why:
        raise UserError(f"{name}, {why}") from None


def read_rules(text: str, finds_typos: bool = False) -> Rulebook:
    """Make a game from its text, or raise ValueError."""
    rules = _spelt_alike(list(_rules_in(text)))
    if not rules:
        raise ValueError("line 1: there is no rule here. Write one on each "
                         "line, as in: well swallows rock")
    known: dict[tuple[str, str], WayToWin] = {}
    moves: set[str] = set()
    for rule in rules:
        line, winner, _, loser = rule
        if winner == loser:
            raise ValueError(f"line {line}: {winner} cannot beat itself")
        if other := known.get((loser, winner)):
            raise ValueError(f"line {line}: {winner} cannot beat {loser}, "
                             f"since line {other.line} says the opposite")
        known.setdefault((winner, loser), rule)
        moves |= {winner, loser}
        if len(moves) > MOST_MOVES:
            raise ValueError(f"line {line}: a game may have no more than "
                             f"{MOST_MOVES} moves")
    if finds_typos:
        _refuse_other_sentences(rules, moves)
        _refuse_typos(rules)
    return Rulebook({pair: rule.verb for pair, rule in known.items()})


def text_of(rulebook: Rulebook) -> str:
    """Write a game out, or refuse if it would not read back the same."""
    text = "".join(f"{winner} {verb} {loser}\n"
                   for (winner, loser), verb in rulebook.wins.items())
    try:
        if read_rules(text).has_rules_of(rulebook):
            return text
        why = "each move must be one word, and differ in more than case"
    except ValueError as error:
        why = str(error)
    raise UserError(f"this rulebook cannot be sent to another program: {why}")


def _rules_in(text: str) -> Iterator[WayToWin]:
    plain = normalize("NFC", text.translate(INVISIBLE))
    for number, line in enumerate(re.split(r"\r\n|\r|\n", plain), start=1):
        words = TRIMMINGS.sub("", line.partition("#")[0]).split()
        if not words:
            continue
        if why := _why_no_rule(words):
            raise ValueError(f"line {number}: {brief(' '.join(words))} {why}")
        yield WayToWin(number, words[0], " ".join(words[1:-1]), words[-1])


def _why_no_rule(words: list[str]) -> str:
    if any(UNREADABLE in word or not word.isprintable() for word in words):
        return "has characters that cannot be read. Save the file as UTF-8"
    if len(words) < 3 or any(word[-1] in ",;" for word in words[:-1]):
        return ("is not one rule. Write the winner, a verb and the loser, as "
                "in: well swallows rock. A note begins with #")
    if max(len(words[0]), len(words[-1])) > LONGEST_MOVE or (
            len(" ".join(words[1:-1])) > LONGEST_VERB):
        return (f"is too long: a move may have {LONGEST_MOVE} characters, and "
                f"a verb {LONGEST_VERB}")
    return ""


def _spelt_alike(rules: list[WayToWin]) -> list[WayToWin]:
    """Give each move one spelling. A capital may only begin a sentence."""
    names: dict[str, str] = {}
    for word in [*(each.loser for each in rules),
                 *(each.winner for each in rules)]:
        names.setdefault(folded(word), word)
    return [each._replace(winner=names[folded(each.winner)],
                          loser=names[folded(each.loser)]) for each in rules]


def _refuse_other_sentences(rules: list[WayToWin], moves: set[str]) -> None:
    names = set(map(folded, moves))
    for line, winner, verb, loser in rules:
        *words, last = folded(verb).split()
        if NO_WIN.fullmatch(folded(verb)):
            raise ValueError(f"line {line}: this would make {winner} beat "
                             f"{loser}. Put the winner first, and leave a "
                             "draw out")
        if last in ("and", "or", "&") and not names.isdisjoint(words):
            raise ValueError(f"line {line}: this names two losers. Give each "
                             "a line of its own")


def _refuse_typos(rules: list[WayToWin]) -> None:
    uses = Counter(move for each in rules
                   for move in (each.winner, each.loser))
    lines = {move: each.line for each in rules
             for move in (each.winner, each.loser)}
    for line, winner, _, loser in rules:
        for move in (each for each in (winner, loser) if uses[each] == 1):
            # Such names as move1 and move2 are alike on purpose.
            others = {folded(other): other for other in uses
                      if re.sub(r"\d", "", other) != re.sub(r"\d", "", move)}
            for near in get_close_matches(folded(move), others, 1, ALIKE):
                other = others[near]
                # If both occur once, either may be the slip.
                doubt = (f" Or is the slip on line {lines[other]}?"
                         if uses[other] == 1 else "")
                raise ValueError(
                    f"line {line}: is {move} meant to be {other}?{doubt} If "
                    "it is a move of its own, write this line twice")
