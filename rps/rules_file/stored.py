"""The strict format in which rps saves rules or sends them to a program.

Each line is "WINNER VERB LOSER". A move is always one word, so a line can
never be read in two ways.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rps.rules import Rulebook
from rps.support.errors import UserError
from rps.support.text import brief, folded, one_line

MAX_MOVES = 101
MAX_MOVE_CHARS, MAX_VERB_CHARS = 40, 100
MAX_RULES_BYTES = 2**21


class WayToWin(NamedTuple):
    line: int
    winner: str
    verb: str
    loser: str


def rulebook_of(rules: Iterable[WayToWin]) -> Rulebook:
    """Make a Rulebook, or raise a ValueError that names the bad line."""
    known: dict[tuple[str, str], WayToWin] = {}
    moves: set[str] = set()
    for rule in rules:
        line, winner, verb, loser = rule
        if max(len(winner), len(loser)) > MAX_MOVE_CHARS or (
                len(verb) > MAX_VERB_CHARS):
            raise ValueError(
                f"line {line}: this is too long. A move may have "
                f"{MAX_MOVE_CHARS} characters, and a verb {MAX_VERB_CHARS}")
        if winner == loser:
            raise ValueError(f"line {line}: {winner} cannot beat itself")
        if other := known.get((loser, winner)):
            raise ValueError(f"line {line}: {winner} cannot beat {loser}, "
                             f"since line {other.line} says the opposite")
        known.setdefault((winner, loser), rule)
        moves |= {winner, loser}
        check_move_count(len(moves), line)
    if not known:
        raise ValueError("line 1: there is no rule here. Write one on each "
                         "line, as in: well swallows rock")
    return Rulebook({pair: rule.verb for pair, rule in known.items()})


def check_move_count(count: int, line: int) -> None:
    if count > MAX_MOVES:
        raise ValueError(f"line {line}: a game may have no more than "
                         f"{MAX_MOVES} moves")


def read_stored(text: str) -> Rulebook:
    """Parse the output of stored_text(), or raise ValueError."""
    rules = []
    for number, line in enumerate(text.splitlines(), start=1):
        words = line.split()
        if len(words) < 3 or any(one_line(word) != word for word in words):
            raise ValueError(f"line {number}: {brief(line)} is not a rule")
        rules.append(WayToWin(number, words[0], " ".join(words[1:-1]),
                              words[-1]))
    return rulebook_of(rules)


def stored_text(rulebook: Rulebook) -> str:
    """Return the rules as text, with "WINNER VERB LOSER" on each line.

    Raise UserError if another program could not read that text back correctly.
    """
    text = "".join(f"{winner} {verb} {loser}\n"
                   for (winner, loser), verb in rulebook.wins.items())
    moves = rulebook.moves
    try:
        if read_stored(text).has_rules_of(rulebook) and (
                len(set(map(folded, moves))) == len(moves)):
            return text
        why = "each move must be one word, and differ in more than case"
    except ValueError as error:
        why = str(error)
    raise UserError(f"this rulebook cannot be sent to another program: {why}")


def moves_line(rulebook: Rulebook) -> list[str]:
    """Return a list with a rules file's "moves:" line, or [] if not needed.

    A file needs that line if it has a move that never wins or never loses.
    Without the line, read_rules() would refuse the move as a likely typo.
    """
    winners, losers = map(set, zip(*rulebook.wins))
    return [] if winners == losers else [f"moves: {', '.join(rulebook.moves)}"]


def file_text(rulebook: Rulebook) -> str:
    """Return the text of the rules file that a tournament saves."""
    return "\n".join([*moves_line(rulebook), stored_text(rulebook)])


def read_tournament_copy(file: Path, text: str) -> Rulebook | None:
    """Return the rules if `file` is a tournament's unedited rules.txt.

    Return None for any other file.

    This is needed for tournaments that rps 3.0 saved, whose rules.txt has no
    "moves:" line. read_rules() would refuse such a file if it had a move that
    never wins or never loses.
    """
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        journal = file.with_name("matches.jsonl")
        if journal.is_file():
            with journal.open("rb") as lines:
                stored = json.loads(lines.readline(8 * MAX_RULES_BYTES))
            rulebook = read_stored(stored["settings"]["game"])
            if text.split() in (stored_text(rulebook).split(),
                                file_text(rulebook).split()):
                return rulebook
    return None
