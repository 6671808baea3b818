"""What a person may type for a move."""

from collections.abc import Iterable
from functools import lru_cache

from rps.rules import MOVES, Rulebook
from rps.support.text import either, folded

# The letters of the classic game and of Lizard-Spock, where s is scissors.
LETTERS = {"r": "rock", "p": "paper", "s": "scissors", "l": "lizard",
           "k": "spock"}


def spelling(name: str) -> str:
    """Return a move as it is compared: in any case, with hyphens or spaces."""
    return "-".join(folded(name).split())


def letters_of(rulebook: Rulebook) -> dict[str, str]:
    """Return the move for each letter, if it is a game that has letters."""
    if set(rulebook.moves) not in (set(MOVES), set(LETTERS.values())):
        return {}
    return {letter: move for move in rulebook.moves
            for letter, name in LETTERS.items() if name == move}


@lru_cache(8)
def names_of(rulebook: Rulebook) -> dict[str, str]:
    """Return the move for each spelling, and for each of those letters."""
    return letters_of(rulebook) | {spelling(move): move
                                   for move in rulebook.moves}


def moves_beginning(typed: str, moves: Iterable[str]) -> list[str]:
    return [move for move in moves
            if typed and spelling(move).startswith(spelling(typed))]


def move_meant(typed: str, rulebook: Rulebook) -> str | None:
    """Return the move with this name, or the only one that begins so."""
    fitting = moves_beginning(typed, rulebook.moves)
    return names_of(rulebook).get(spelling(typed),
                                  fitting[0] if len(fitting) == 1 else None)


def as_a_command(word: str, moves: Iterable[str]) -> str:
    """Spell a command, with a slash if a move has its name."""
    return f"/{word}" if word in map(folded, moves) else word


def shortcuts(rulebook: Rulebook) -> str:
    """Return such words as "r, p, s"."""
    initials = dict.fromkeys(move[0].lower() for move in rulebook.moves)
    letters = letters_of(rulebook) or initials
    if len(letters) < len(rulebook.moves) or "q" in letters:  # which quits
        return "just the start of one"
    return ", ".join(letters)


def how_to_move(rulebook: Rulebook) -> str:
    """Tell a person what to type."""
    return f"Type {either(rulebook.moves)} (or {shortcuts(rulebook)})."
