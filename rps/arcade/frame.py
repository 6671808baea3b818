"""The widgets around every page: the title, key bar and status line."""

from textual.binding import Binding
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from rps.arcade import drawing
from rps.arcade.controller import Controller
from rps.arcade.drawing import FAINT, MIN_WIDE_COLUMNS, THEIRS, line, spread
from rps.campaign.match_state import GAME
from rps.puzzle.record import OVERTAKEN

STEP_COLOURS = {"★": drawing.GOLD, "●": THEIRS, "○": FAINT}


class Title(Widget):
    """Shows the game's name, the campaign's progress and the round number."""

    steps = reactive("")  # One symbol for each opponent in the campaign.
    played, length = reactive(0), reactive(0)

    def update_from(self, controller: Controller) -> None:
        match = controller.match
        earned = controller.history.progress.earned
        self.steps = "" if controller.people else "".join(
            "★" if earned(each.name) else "●" if each is match.opponent
            else "○" for each in controller.campaign.ladder)
        self.played, self.length = len(match.reveals), match.length

    def render(self) -> Content:
        width = self.size.width
        separator = " " if width >= MIN_WIDE_COLUMNS else ""
        steps = drawing.clickable(Content(separator).join(
            line((step, STEP_COLOURS[step])) for step in self.steps), "l")
        progress = (f"Round {self.played:>2} of {self.length}" if self.played
                    else f"{self.length} rounds to go")
        if width < MIN_WIDE_COLUMNS:
            return spread(line(("RPS ", "bold"), steps), progress, width)
        return spread((f" {GAME.title.upper()}", "bold"), line(
            ("Ladder " if self.steps else "", FAINT), steps,
            f"{progress:>18} "), width)


class KeyBar(Widget):
    """Shows the main keys as a row of buttons, with other keys beneath.

    Textual's Footer widget is not used because it cuts off Quit in a terminal
    of 40 columns.
    """

    rows: reactive[list[list[Binding]]] = reactive(lambda: [[], []])
    # The index of the button that Enter presses, or -1 if there is none.
    selected = reactive(-1)

    def render(self) -> Content:
        is_wide = self.size.width >= MIN_WIDE_COLUMNS
        pad = "   " if is_wide else " "
        main, others = ([(each.key.partition(",")[0], each.description)
                         for each in row] for row in self.rows)
        second_row = Content(f" {pad}").join(
            drawing.clickable(line((key, "bold"), f" {label}"), key)
            for key, label in others)
        if len(main) == 6:
            # Two people are playing, with three move keys each. Instead of
            # buttons, show player 1's keys on the left, and player 2's on the
            # right.
            keys = [f"{key} {label if is_wide else label[0]}"
                    for key, label in main]
            return drawing.stack([spread(
                ("  ".join(keys[:3]), f"bold {drawing.YOURS}"),
                ("  ".join(keys[3:]), f"bold {THEIRS}"), self.size.width),
                second_row])
        inset = pad if len(main) < 4 else " "
        buttons = []
        for index, (key, label) in enumerate(main):
            button = line("▸" if index == self.selected else " ", inset[1:],
                          (key, "bold underline"), f" {label}{inset}")
            style = "reverse" if self.selected in (-1, index) else ""
            buttons.append(drawing.clickable(button.stylize(style), key))
        return drawing.stack([Content(pad).join(buttons), second_row])


class StatusLine(Widget):
    """Shows where the rounds are being saved, or a hint or warning."""

    text = reactive(("", FAINT), layout=True)
    hint = reactive("", layout=True)
    can_scroll = reactive(False, layout=True)

    def update_from(self, controller: Controller) -> None:
        history = controller.history
        self.text = ((f"! {history.status}", f"bold {drawing.BAD}")
                     if history.is_in_trouble else (history.status, FAINT))
        if (attempt := controller.match.attempt) and attempt.is_overtaken:
            self.text = (OVERTAKEN, "bold")

    def render(self) -> Content:
        if self.can_scroll and self.text[1] == FAINT and not self.hint:
            return line(("↑ ↓ to scroll for more", FAINT))
        return line((self.hint, "bold") if self.hint else self.text)
