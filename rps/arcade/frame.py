"""What is on every page: the title above, and the keys and status below."""

from textual.binding import Binding
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from rps.arcade import drawing
from rps.arcade.controller import Session
from rps.arcade.drawing import FAINT, THEIRS, WIDE, line, spread
from rps.campaign.match_state import GAME
from rps.puzzle.record import OVERTAKEN

STEP_COLOURS = {"★": drawing.GOLD, "●": THEIRS, "○": FAINT}


class Title(Widget):
    """Names the game, the step of the ladder and the round."""

    steps = reactive("")  # a mark for each
    played, length = reactive(0), reactive(0)

    def follow(self, session: Session) -> None:
        match = session.match
        earned = session.history.progress.earned
        self.steps = "" if session.people else "".join(
            "★" if earned(each.name) else "●" if each is match.opponent
            else "○" for each in session.campaign.ladder)
        self.played, self.length = len(match.reveals), match.length

    def render(self) -> Content:
        width = self.size.width
        steps = drawing.clickable(Content(" " if width >= WIDE else "").join(
            line((step, STEP_COLOURS[step])) for step in self.steps), "l")
        progress = (f"Round {self.played:>2} of {self.length}" if self.played
                    else f"{self.length} rounds to go")
        if width < WIDE:
            return spread(line(("RPS ", "bold"), steps), progress, width)
        return spread((f" {GAME.title.upper()}", "bold"), line(
            ("Ladder " if self.steps else "", FAINT), steps,
            f"{progress:>18} "), width)


class KeyBar(Widget):
    """Shows a row of keys as buttons, and another beneath them.

    Textual's own Footer would lose Quit at 40 columns.
    """

    rows: reactive[list[list[Binding]]] = reactive(lambda: [[], []])
    chosen = reactive(-1)  # the button that Enter would press, if any

    def render(self) -> Content:
        pad = "   " if self.size.width >= WIDE else " "
        main, others = ([(each.key.partition(",")[0], each.description)
                         for each in row] for row in self.rows)
        words = Content(f" {pad}").join(
            drawing.clickable(line((key, "bold"), f" {label}"), key)
            for key, label in others)
        if len(main) == 6:  # three for each of two people, and so no buttons
            keys = [f"{key} {label if pad[1:] else label[0]}"
                    for key, label in main]
            return drawing.stack([spread(
                ("  ".join(keys[:3]), f"bold {drawing.YOURS}"),
                ("  ".join(keys[3:]), f"bold {THEIRS}"), self.size.width),
                words])
        inset, buttons = pad if len(main) < 4 else " ", []
        for place, (key, label) in enumerate(main):
            button = line("▸" if place == self.chosen else " ", inset[1:],
                          (key, "bold underline"), f" {label}{inset}")
            style = "reverse" if self.chosen in (-1, place) else ""
            buttons.append(drawing.clickable(button.stylize(style), key))
        return drawing.stack([Content(pad).join(buttons), words])


class StatusLine(Widget):
    """Says where the rounds are going, unless it has a hint to give."""

    text = reactive(("", FAINT), layout=True)
    hint = reactive("", layout=True)
    can_scroll = reactive(False, layout=True)

    def follow(self, session: Session) -> None:
        history = session.history
        self.text = ((f"! {history.status}", f"bold {drawing.BAD}")
                     if history.is_in_trouble else (history.status, FAINT))
        if (attempt := session.match.attempt) and attempt.is_overtaken:
            self.text = (OVERTAKEN, "bold")

    def render(self) -> Content:
        if self.can_scroll and self.text[1] == FAINT and not self.hint:
            return line(("↑ ↓ to scroll for more", FAINT))
        return line((self.hint, "bold") if self.hint else self.text)
