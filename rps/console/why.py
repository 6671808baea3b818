"""Asking a bot to explain its last move, without revealing its next move."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

from rps.support.text import brief, one_line

# Limits on how much of an explanation is shown.
MAX_LINES = 10
MAX_LINE_CHARS = 400


class ExplanationCache:
    """Holds a bot's explanation of its last move, for the `why` command.

    A bot's explain() may have side effects, so normally it is called only when
    the person types `why`.

    `moves_first` is true if the bot chooses its move before the person is
    prompted. Calling explain() at the prompt could then reveal that move, so
    explain() is called between rounds instead, and the answer is cached.
    """

    def __init__(self, bot: object, name: str, moves_first: bool) -> None:
        self.bot, self._name, self._moves_first = bot, name, moves_first
        # How many rounds had been played at the last call to start_round().
        self._rounds_played: int | None = None
        self._answer = f"{name} has not played a round of this game yet."

    def start_round(self, rounds_played: int) -> None:
        """Discard the old explanation. Call this before either player moves.

        A bot that moves first is asked for its new explanation straight away.
        """
        # Refresh the answer only if a round has been played since the previous
        # call. Otherwise the bot has nothing new to explain, and asking it
        # could reveal a move that it has already chosen for this round.
        if self._rounds_played not in (None, rounds_played):
            self._answer = ""
            if self._moves_first:
                self.latest()
        self._rounds_played = rounds_played

    def latest(self) -> str:
        """Return the bot's explanation, asking at most once per round."""
        if not self._answer:
            self._answer = (labelled_explanation(self.bot, self._name)
                            or no_explanation_message(self._name))
        return self._answer


def explanation(player: object) -> list[str]:
    """Call the player's explain(), and return its lines, made safe to print.

    Return [] if the player has no explanation.
    """
    try:
        explain = getattr(player, "explain", None)
        if not callable(explain) or _explains_another_strategy(player):
            return []
        with _preserve_random_state(player):
            answer = explain()
            text = "" if answer is None else str(answer)
    except (Exception, SystemExit) as error:  # noqa: BLE001
        # A broken explain() must not stop the game.
        text = f"Its explain() failed: {brief(error, 200)}"
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return [one_line(line[:MAX_LINE_CHARS]) for line in lines[:MAX_LINES]]


def labelled_explanation(player: object, name: str) -> str:
    """Return the player's explanation, prefixed with `name`.

    Return "" if the player has no explanation.
    """
    lines = explanation(player)
    return f"  {name}: " + "\n  ".join(lines) if lines else ""


def no_explanation_message(name: str) -> str:
    return (f"{name} gives no reason. A Python bot can, with an explain() "
            "method.")


@contextmanager
def _preserve_random_state(player: object) -> Iterator[None]:
    """Restore the random number generators at the end of a `with` block.

    Otherwise an explain() that uses randomness would change the later moves of
    a seeded game.
    """
    rng = getattr(player, "rng", None)
    restorers = [(random.setstate, random.getstate())]
    # A SystemRandom has no state to restore.
    if isinstance(rng, random.Random) and not isinstance(
            rng, random.SystemRandom):
        restorers.append((rng.setstate, rng.getstate()))
    try:
        yield
    finally:
        for restore, state in restorers:
            restore(state)


def _explains_another_strategy(player: object) -> bool:
    """Return True if the player has a custom move() but a built-in explain().

    The inherited explain() would describe a strategy that the player does not
    use.
    """
    def is_built_in(method: str) -> bool:
        module = getattr(getattr(player, method, None), "__module__", None)
        return str(module).startswith("rps.")

    return is_built_in("explain") and not is_built_in("move")
