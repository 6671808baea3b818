"""Asking a player why it moved, without learning its next move."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rps.summary import OTHER_SEAT
from rps.support.text import brief, one_line

if TYPE_CHECKING:
    from rps.game import Game

MOST_LINES, LONGEST_LINE = 10, 400


class Why:
    """The `why` command of the person in `seat`.

    A bot's explain() may do anything, so it waits until the person asks. But
    it may describe the latest move(), and a bot in seat 1 moves before they
    can ask. That bot's answer is noted between rounds, and kept.
    """

    def __init__(self, game: "Game", seat: int) -> None:
        self._game, self._their_seat = game, OTHER_SEAT[seat]
        self._noted_after: int | None = None  # rounds
        name = game.commentator.names[self._their_seat]
        # None, if the bot has yet to be asked about the last round.
        self._answer: str | None = (
            f"{name} has not played a round of this game yet.")

    def take_note(self) -> None:
        """Call this before either player is asked for a move."""
        game = self._game
        # Not at first, for resumed rounds were not this bot's. And not twice:
        # a round that was abandoned may have its move() waiting.
        if self._noted_after not in (None, len(game.rounds)):
            self._answer = self._ask() if self._their_seat == 1 else None
        self._noted_after = len(game.rounds)

    def __call__(self) -> None:
        self._answer = self._answer or self._ask()
        is_person = self._their_seat in self._game.prompts
        self._game.commentator.answer(
            "Your opponent is a person: ask them." if is_person
            else self._answer)

    def _ask(self) -> str:
        game = self._game
        player = game.p1 if self._their_seat == 1 else game.p2
        name = game.commentator.names[self._their_seat]
        return account_of(player, name) or no_account(name)


def explanation(player: object) -> list[str]:
    """Return the lines of a player's explain(), safe to show; or none."""
    try:
        explain = getattr(player, "explain", None)
        if not callable(explain) or _explains_another_strategy(player):
            return []
        with _dice_put_back(player):
            answer = explain()
            text = "" if answer is None else str(answer)
    except (Exception, SystemExit) as error:  # noqa: BLE001  # play goes on
        text = f"Its explain() failed: {brief(error, 200)}"
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return [one_line(line[:LONGEST_LINE]) for line in lines[:MOST_LINES]]


def account_of(player: object, name: str) -> str:
    """Return a player's explanation under its name, or "" if it has none."""
    lines = explanation(player)
    return f"  {name}: " + "\n  ".join(lines) if lines else ""


def no_account(name: str) -> str:
    return (f"{name} gives no reason. A Python bot can, with an explain() "
            "method.")


@contextmanager
def _dice_put_back(player: object) -> Iterator[None]:
    """Undo any random draws, so that a seed gives the same moves."""
    rng = getattr(player, "rng", None)
    restorers = [(random.setstate, random.getstate())]
    if isinstance(rng, random.Random) and not isinstance(
            rng, random.SystemRandom):  # which has no state
        restorers.append((rng.setstate, rng.getstate()))
    try:
        yield
    finally:
        for restore, state in restorers:
            restore(state)


def _explains_another_strategy(player: object) -> bool:
    """Say whether a learner's move() has inherited a built-in's explain()."""
    def is_built_in(method: str) -> bool:
        module = getattr(getattr(player, method, None), "__module__", None)
        return str(module).startswith("rps.")

    return is_built_in("explain") and not is_built_in("move")
