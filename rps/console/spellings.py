"""The ways to type a move: its name, the start of its name, or a letter."""

from collections.abc import Iterable
from functools import lru_cache

from rps.rules import MOVES, Rulebook
from rps.support.text import either, folded

# The one-letter shortcuts for the classic game and for Lizard-Spock. Spock is
# "k", because "s" means scissors.
LETTERS = {"r": "rock", "p": "paper", "s": "scissors", "l": "lizard",
           "k": "spock"}


def spelling(name: str) -> str:
    """Normalise a move for comparison: "Big Rock" becomes "big-rock"."""
    return "-".join(folded(name).split())


def moves_by_letter(rulebook: Rulebook) -> dict[str, str]:
    """Map each one-letter shortcut to its move.

    Return {} unless the moves are those of the classic game or Lizard-Spock.
    """
    if set(rulebook.moves) not in (set(MOVES), set(LETTERS.values())):
        return {}
    return {letter: move for move in rulebook.moves
            for letter, name in LETTERS.items() if name == move}


@lru_cache(8)
def moves_by_spelling(rulebook: Rulebook) -> dict[str, str]:
    """Map each normalised move name and one-letter shortcut to its move."""
    return moves_by_letter(rulebook) | {spelling(move): move
                                        for move in rulebook.moves}


def moves_starting_with(typed: str, moves: Iterable[str]) -> list[str]:
    return [move for move in moves
            if typed and spelling(move).startswith(spelling(typed))]


def parse_move(typed: str, rulebook: Rulebook) -> str | None:
    """Return the move that `typed` stands for, or None.

    `typed` may be a move's name, its one-letter shortcut, or a prefix that
    matches only one move.
    """
    matches = moves_starting_with(typed, rulebook.moves)
    only_match = matches[0] if len(matches) == 1 else None
    return moves_by_spelling(rulebook).get(spelling(typed), only_match)


def as_a_command(word: str, moves: Iterable[str]) -> str:
    """Return how to type the command `word`.

    For example, "help" becomes "/help" if the game has a move called "help".
    """
    return f"/{word}" if word in map(folded, moves) else word


def shortcuts(rulebook: Rulebook) -> str:
    """Describe the short ways to type the moves, such as "r, p, s"."""
    initials = dict.fromkeys(move[0].lower() for move in rulebook.moves)
    letters = moves_by_letter(rulebook) or initials
    # Single letters don't work if two moves share an initial, or if an initial
    # is "q", which means quit.
    if len(letters) < len(rulebook.moves) or "q" in letters:
        return "just the start of one"
    return ", ".join(letters)


def how_to_move(rulebook: Rulebook) -> str:
    """Return a sentence that tells a person how to type a move."""
    return f"Type {either(rulebook.moves)} (or {shortcuts(rulebook)})."
