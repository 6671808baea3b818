"""Asking a player why it moved, without learning its next move."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

from rps.support.text import brief, one_line

MOST_LINES, LONGEST_LINE = 10, 400


class Why:
    """The reasons of a `bot` called `name`, for the `why` command.

    A bot's explain() may do anything, so it waits until the person asks. But
    it may describe the latest move(), and a bot that `moves_first` does so
    before they can ask. That bot's answer is noted between rounds, and kept.
    """

    def __init__(self, bot: object, name: str, moves_first: bool) -> None:
        self.bot, self._name, self._moves_first = bot, name, moves_first
        self._noted_after: int | None = None  # rounds
        self._answer = f"{name} has not played a round of this game yet."

    def take_note(self, played: int) -> None:
        """Call this before either player is asked for a move."""
        # Not at first, for resumed rounds were not this bot's. And not twice:
        # a round that was abandoned may have its move() waiting.
        if self._noted_after not in (None, played):
            self._answer = ""
            if self._moves_first:
                self.latest()
        self._noted_after = played

    def latest(self) -> str:
        """Return the reason for the last round. The bot is asked only once."""
        if not self._answer:
            self._answer = (reason_of(self.bot, self._name)
                            or no_reason(self._name))
        return self._answer


def explanation(player: object) -> list[str]:
    """Return the lines of a player's explain(), safe to show; or none."""
    try:
        explain = getattr(player, "explain", None)
        if not callable(explain) or _explains_another_strategy(player):
            return []
        with _random_state_kept(player):
            answer = explain()
            text = "" if answer is None else str(answer)
    except (Exception, SystemExit) as error:  # noqa: BLE001  # play goes on
        text = f"Its explain() failed: {brief(error, 200)}"
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return [one_line(line[:LONGEST_LINE]) for line in lines[:MOST_LINES]]


def reason_of(player: object, name: str) -> str:
    """Return a player's explanation under its name, or "" if it has none."""
    lines = explanation(player)
    return f"  {name}: " + "\n  ".join(lines) if lines else ""


def no_reason(name: str) -> str:
    return (f"{name} gives no reason. A Python bot can, with an explain() "
            "method.")


@contextmanager
def _random_state_kept(player: object) -> Iterator[None]:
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
