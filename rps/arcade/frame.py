"""What is on every page: the title above, and the keys and status below."""

from textual.binding import Binding
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from rps.arcade.drawing import (
    BAD,
    FAINT,
    THEIRS,
    WIDE,
    clickable,
    line,
    spread,
    stack,
)
from rps.arcade.opponents import GAME
from rps.arcade.session import ROUNDS, Session


class Title(Widget):
    """Names the game, the step of the ladder and the round."""

    steps: reactive[list[bool]] = reactive(list)  # which one is in play
    played = reactive(0)

    def follow(self, session: Session) -> None:
        match = session.match
        self.steps = [each is match.opponent for each in session.ladder]
        self.played = len(match.reveals)

    def render(self) -> Content:
        width = self.size.width
        steps = clickable(Content(" " if width >= WIDE else "").join(
            line(("●", THEIRS) if is_in_play else ("○", FAINT))
            for is_in_play in self.steps), "l")
        progress = (f"Round {self.played:>2} of {ROUNDS}" if self.played
                    else f"{ROUNDS} rounds to go")
        if width < WIDE:
            return spread(line(("RPS ", "bold"), steps), progress, width)
        return spread((f" {GAME.title.upper()}", "bold"), line(
            ("Ladder ", FAINT), steps, f"{progress:>18} "), width)


class KeyBar(Widget):
    """Shows a row of keys as buttons, and another beneath them.

    Textual's own Footer would lose Quit at 40 columns.
    """

    rows: reactive[list[list[Binding]]] = reactive(lambda: [[], []])

    def render(self) -> Content:
        pad = "   " if self.size.width >= WIDE else " "
        main, others = ([(each.key.partition(",")[0], each.description)
                         for each in row] for row in self.rows)
        buttons = Content(pad).join(
            clickable(line(pad, (key, "bold underline"), f" {label}{pad}"
                           ).stylize("reverse"), key) for key, label in main)
        words = Content(f" {pad}").join(
            clickable(line((key, "bold"), f" {label}") if len(key) == 1
                      else line((label, "bold")), key)  # arrows need no word
            for key, label in others)
        return stack([buttons, words])


class Status(Widget):
    """Says where the rounds are going, unless it has a hint to give."""

    text = reactive(("", FAINT), layout=True)
    hint = reactive("", layout=True)

    def follow(self, session: Session) -> None:
        history = session.history
        self.text = ((f"! {history.status}", f"bold {BAD}")
                     if history.is_in_trouble else (history.status, FAINT))

    def render(self) -> Content:
        return line((self.hint, "bold") if self.hint else self.text)
