"""Telling a match again, from the text of its moves.

The telling is a real game between two scripts, so it is judged afresh and
reads like any other. Damaged text raises ValueError.
"""

from collections.abc import Iterable
from typing import Any

from rps.games.kind import MOST_ROUNDS_KEPT, Position, Replay
from rps.summary import OTHER_SEAT

Names = dict[int, str]  # by seat in the match


class Script:
    """A player that makes the moves that it is given."""

    def __init__(self, name: str, moves: Iterable[Any]) -> None:
        self.name, self._moves = name, iter(moves)

    def move(self, *_: Position) -> Any:
        return next(self._moves)

    def learn(self, my_move: str, their_move: str) -> None:
        """Nothing can change a script."""


def replay_rounds(text: str, game_class: Any, names: Names,
                  seat: int) -> Replay:
    """Tell every round, with the bot in `seat` as player 1."""
    rulebook = game_class.rulebook
    if len(text) % 2 or not set(text) <= set(rulebook.letters):
        raise ValueError("these are not rounds")
    moves = [rulebook.spellings[letter] for letter in text]
    lines: list[str] = []
    scripts = {1: Script(names[1], moves[::2]),
               2: Script(names[2], moves[1::2])}
    game = game_class(scripts[seat], scripts[OTHER_SEAT[seat]],
                      output=lines.append)
    for _ in moves[::2]:
        game.play_round()
    if len(game.rounds) == MOST_ROUNDS_KEPT:
        lines.append(f"No more than the first {MOST_ROUNDS_KEPT:,} rounds of "
                     "a match are kept.")
    return Replay(lines, game.rounds)
