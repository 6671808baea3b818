"""What is on every page: the title above, and the keys below."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual.content import Content

from rps.arcade.drawing import (
    BAD,
    FAINT,
    THEIRS,
    centred,
    clickable,
    line,
    spread,
    stack,
)
from rps.arcade.match import ROUNDS
from rps.arcade.memory import Memory
from rps.arcade.opponents import GAME
from rps.arcade.session import Session


class Command(NamedTuple):
    """What a key does. With no label, the key bar leaves it out."""

    key: str
    label: str
    action: Callable[[], object]


KeyRows = tuple[list[Command], list[Command]]  # a page's own, and the rest


def title(session: Session, width: int, is_compact: bool) -> Content:
    """Name the game, the rung and the round."""
    match = session.match
    rungs = clickable(Content("" if is_compact else " ").join(
        line(("●", THEIRS) if rung is match.opponent else ("○", FAINT))
        for rung in session.ladder), "l")
    progress = (f"Round {len(match.reveals):>2} of {ROUNDS}" if match.reveals
                else f"{ROUNDS} rounds to go")
    if is_compact:
        return spread(line(("RPS ", "bold"), rungs), progress, width)
    return spread((f" {GAME.title.upper()}", "bold"),
                  line(("Ladder ", FAINT), rungs, f"{progress:>18} "), width)


def key_bar(main: Sequence[Command], others: Sequence[Command],
            width: int, is_compact: bool) -> Content:
    """Show the page's own keys as buttons, and the rest beneath them."""
    pad = " " if is_compact else "   "
    buttons = Content(pad).join(
        clickable(line(pad, (key, "bold underline"), f" {label}{pad}"
                       ).stylize("reverse"), key)
        for key, label, _ in main if label)
    words = Content(f" {pad}").join(
        clickable(line((key, "bold"), f" {label}") if len(key) == 1
                  else line((label, "bold")), key)  # arrows need no word
        for key, label, _ in others if label)
    return stack([centred(buttons, width), centred(words, width)])


def status(memory: Memory) -> Content:
    """Say where the rounds are going."""
    if memory.is_in_trouble:
        return line((f"! {memory.status}", f"bold {BAD}"))
    return line((memory.status, FAINT))
