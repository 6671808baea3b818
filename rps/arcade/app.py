"""The Textual app: its key bindings, and switching between pages."""

import signal
import sys
from asyncio import get_running_loop
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual import actions, events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.driver import Driver
from textual.message import Message
from textual.widget import Widget
from textual.widgets import ContentSwitcher, OptionList

from rps.arcade.card import Card
from rps.arcade.controller import Controller
from rps.arcade.frame import KeyBar, StatusLine, Title
from rps.arcade.match_view import Board
from rps.arcade.pages import Ladder, Records
from rps.campaign.match_state import MatchState, Opponent
from rps.campaign.saved_rounds import SavedRounds
from rps.console.screen import has_emoji_font
from rps.rules import MOVES
from rps.support.advice import rps_command
from rps.support.text import either

# How long the last round of a match is shown before the result card appears.
CARD_DELAY_SECONDS = 1.2
# How long a bot may think before the screen shows "Waiting for ...".
THINKING_DELAY_SECONDS = 0.04
# A terminal with fewer columns or rows than this gets the compact layout.
MIN_FULL_COLUMNS, MIN_FULL_ROWS = 78, 23
# How often the screen is redrawn, so that new daily puzzles appear at
# midnight without a key press.
REFRESH_SECONDS = 30
CONFIRM_GIVE_UP = "To give up, press g again."
CTRL_C_EXIT_CODE = 130


def key(name: str, action: str, label: str = "") -> Binding:
    """Bind a key in both lower and upper case.

    A binding without a `label` is not shown in the key bar.
    """
    # With priority=True, Textual handles each key as soon as it arrives, so
    # keys take effect in the order in which they were pressed.
    return Binding(f"{name},{name.upper()}", action, label, priority=True)


BUTTONS = [key("r", "throw('rock')", "Rock"),
           key("p", "throw('paper')", "Paper"),
           key("s", "throw('scissors')", "Scissors"),
           *(key(name, f"choose({seat}, '{move}')", move.capitalize())
             for seat, names in ((1, "asd"), (2, "jkl"))
             for name, move in zip(names, MOVES)),
           # When two people play, "a" is player 1's key for rock, so Rematch
           # uses "r" instead.
           key("r", "again", "Rematch"),
           # None of the remaining buttons uses r, p or s. Otherwise a move
           # typed just after the last round would press a button by accident.
           key("a", "rematch", "Rematch"), key("n", "next", "Next"),
           key("h", "hint", "Hint"), key("g", "give_up"),
           key("b", "open('board')", "Board"),
           key("c", "open('card')", "Card"), key("c", "copy", "Copy"),
           key("b", "back", "Back"), key("escape", "back")]
OTHER_KEYS = [key("m", "toggle_mind", "Mind"),
              key("l", "open('ladder')", "Ladder"),
              key("t", "open('records')", "Records"), key("q", "quit", "Quit"),
              key("ctrl+c", "interrupt"), key("ctrl+z", "suspend_process"),
              key("up", "move_vertically(-1)"),
              key("down", "move_vertically(1)"),
              key("left", "move_sideways(-1)"),
              key("right", "move_sideways(1)"),
              key("enter", "enter"),
              *(key(str(number % 10), f"pick({number})")
                for number in range(1, 11))]


@dataclass
class MatchChanged(Message):
    """Posted by the match thread after each step of a match.

    `crash` is the unexpected exception that the step raised, if any.
    """

    crash: Exception | None

    def can_replace(self, message: Message) -> bool:
        """Return True if the newer `message` makes this one unnecessary.

        Textual then drops this one, so a burst of rounds causes only one
        redraw.
        """
        return isinstance(message, MatchChanged) and not self.crash


class Arcade(App[None], inherit_bindings=False):
    """The full-screen app.

    It displays the state of a Controller, and forwards key presses to that
    controller.
    """

    CSS_PATH = "arcade.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [*BUTTONS, *OTHER_KEYS]
    ENABLE_COMMAND_PALETTE = ALLOW_SELECT = False
    AUTO_FOCUS = None

    def __init__(self, history: SavedRounds,
                 first: Opponent | str | None = None,
                 seed: int | None = None,
                 people: tuple[str, str] | None = None) -> None:
        super().__init__(ansi_color=True)
        # Despite its name, this theme also suits a light terminal, because it
        # uses the terminal's own colours.
        self.theme = "ansi-dark"
        self.controller = Controller(
            history, first, seed,
            lambda crash: self.post_message(MatchChanged(crash)), people)
        self._page = "board"
        # The latest match for which a result card has been scheduled.
        self._last_ended_match: MatchState | None = None

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        # Import it here, because driver.py cannot be imported on Windows.
        from rps.arcade.driver import ArcadeDriver

        return ArcadeDriver

    def compose(self) -> ComposeResult:
        yield Title()
        with ContentSwitcher(initial="board"):
            yield Board(id="board")
            yield Card(id="card")
            yield Ladder(id="ladder")
            yield Records(id="records")
        yield KeyBar()
        yield StatusLine()

    def on_mount(self) -> None:
        self._update()
        for scroller in self.query(VerticalScroll):
            self.watch(scroller, "show_vertical_scrollbar",
                       self._update_scroll_hint)
        self.set_interval(REFRESH_SECONDS, self._update)
        # An opponent can be slow to set up, so draw the screen first.
        self.call_after_refresh(self.controller.start)
        if sys.platform != "win32":
            # Replace the signal handlers that rps.cli installed. They raise
            # SystemExit, which would interrupt an arbitrary asyncio task.
            for number in (signal.SIGTERM, signal.SIGHUP):
                if callable(signal.getsignal(number)):
                    get_running_loop().add_signal_handler(
                        number, self.exit, None, 128 + number)

    def on_resize(self, event: events.Resize) -> None:
        columns, rows = event.size
        is_small = columns < MIN_FULL_COLUMNS or rows < MIN_FULL_ROWS
        self.set_class(is_small, "compact")
        self.call_after_refresh(self._update)

    def on_key(self, event: events.Key) -> None:
        """Tell the user which keys work, when they press an unbound key."""
        if event.is_printable and self.is_running:
            # Collect the letter keys. A letter's binding looks like "r,R", so
            # its second character is a comma.
            keys = [each.key[0] for row in self._key_bar_rows()
                    for each in row if each.key[1] == ","]
            self.query_one(StatusLine).hint = (
                f"{event.character} does nothing here. Press {either(keys)}.")

    def on_click(self, event: events.Click) -> None:
        if clicked := event.style.meta.get("key"):
            self.simulate_key(clicked)

    def on_option_list_option_selected(
            self, event: OptionList.OptionSelected) -> None:
        self.action_pick(event.option_index + 1)

    def on_match_changed(self, event: MatchChanged) -> None:
        if event.crash:
            raise event.crash
        match = self.controller.match
        if match.is_over and match is not self._last_ended_match:
            self._last_ended_match = match
            delay = (THINKING_DELAY_SECONDS if match.failure
                     else CARD_DELAY_SECONDS)
            self.set_timer(delay, partial(self._show_card, match))
        self._update()

    def check_action(self, action: str,
                     parameters: tuple[object, ...]) -> bool:
        """Return True if the action is available at the moment."""
        page, controller = self._page, self.controller
        is_match_page = page in ("board", "card")
        is_solo = not controller.people
        is_after_a_match = is_match_page and not controller.wants_moves
        match [action, *parameters]:
            case ["throw" | "choose", *_]:
                return (is_match_page and controller.wants_moves
                        and is_solo == (action == "throw"))
            case ["rematch"]:
                return is_match_page and is_solo
            case ["again"]:
                return is_after_a_match and not is_solo
            case ["give_up"]:
                return is_match_page and controller.wants_moves and bool(
                    controller.match.attempt)
            case ["hint"]:
                return is_match_page and controller.campaign.has_a_hint(
                    controller.match)
            case ["next"]:
                return is_after_a_match and bool(controller.next_opponent)
            case ["copy"]:
                return page == "card" and bool(controller.match.attempt)
            case ["open", "board"]:
                return page == "card"
            case ["open", "card"]:
                return page == "board" and controller.match.is_over
            case ["open", _]:
                return is_solo
            case ["back"]:
                return not is_match_page
            case ["toggle_mind"]:
                return page == "board"
            case ["pick", _]:
                return page == "ladder"
        return True

    def action_throw(self, move: str) -> None:
        self.query_one(StatusLine).hint = ""
        self.controller.throw(move)
        self.set_timer(THINKING_DELAY_SECONDS, self._update)

    def action_choose(self, seat: int, move: str) -> None:
        self.query_one(StatusLine).hint = ""
        self.controller.choose(seat, move)
        self._update()

    def action_hint(self) -> None:
        self.controller.take_hint()
        self._update()

    def action_give_up(self) -> None:
        status = self.query_one(StatusLine)
        if status.hint == CONFIRM_GIVE_UP:
            status.hint = ""
            self.controller.give_up()
        else:
            status.hint = CONFIRM_GIVE_UP

    def action_copy(self) -> None:
        if attempt := self.controller.match.attempt:
            self.copy_to_clipboard(attempt.line_to_share(has_emoji_font()))
            self.query_one(StatusLine).hint = (
                "Copied, if your terminal allows it. The line is also shown "
                "when you quit.")

    def action_rematch(self) -> None:
        self._challenge(self.controller.match.opponent)

    action_again = action_rematch

    def action_next(self) -> None:
        self._challenge(self.controller.next_opponent)

    def action_pick(self, number: int) -> None:
        opponents = self.controller.campaign.opponents
        numbered = dict(enumerate(opponents, start=1))
        self._challenge(numbered.get(number))

    def action_open(self, page: str) -> None:
        self.query_one(StatusLine).hint = ""
        self.controller.history.progress.refresh()
        self._page = self.query_one(ContentSwitcher).current = page
        self._scroller.scroll_home(animate=False, immediate=True)
        self._update()
        match, bar = self.controller.match, self.query_one(KeyBar)
        bar.rows = self._key_bar_rows()
        if page == "card":
            # Preselect the Next button after a win, and Rematch otherwise.
            can_advance = match.is_won and self.controller.next_opponent
            bar.selected = 1 if can_advance else 0
        else:
            bar.selected = 0 if page == "records" else -1
        if page == "ladder":
            opponents = self.controller.campaign.opponents
            # Highlight the current opponent. If that is a daily puzzle, it may
            # have left the list at midnight, so fall back to the first row.
            self.query_one(Ladder).highlighted = (
                opponents.index(match.opponent) if match.opponent in opponents
                else 0)

    async def action_back(self) -> None:
        self.action_open("card" if self.controller.match.is_over else "board")

    def action_toggle_mind(self) -> None:
        self.toggle_class("mind-hidden")
        self._update()

    def action_move_vertically(self, step: int) -> None:
        """Handle the up and down keys.

        On the Ladder page, the keys move through the list of opponents. On any
        other page they scroll, or select a button if the page cannot scroll.
        """
        scroller = self._scroller
        if isinstance(scroller, Ladder):
            scroller.highlighted = ((scroller.highlighted or 0) + step
                                    ) % scroller.option_count
        elif scroller.max_scroll_y:
            scroller.scroll_relative(y=step, animate=False, immediate=True)
        else:
            self.action_move_sideways(step)

    def action_move_sideways(self, step: int) -> None:
        """Select the previous or next button, if a button is selected."""
        bar = self.query_one(KeyBar)
        if bar.selected >= 0:
            bar.selected = (bar.selected + step) % len(bar.rows[0])

    async def action_enter(self) -> None:
        bar = self.query_one(KeyBar)
        if self._page == "ladder":
            self.action_pick((self.query_one(Ladder).highlighted or 0) + 1)
        elif bar.selected >= 0:
            await self.run_action(bar.rows[0][bar.selected].action)
        elif self.controller.match.is_over:
            self.action_open("card")

    def action_interrupt(self) -> None:
        self.exit(return_code=CTRL_C_EXIT_CODE)

    @property
    def _scroller(self) -> Widget:
        return self.query_one("#mind" if self._page == "board"
                              else f"#{self._page}")

    def _challenge(self, opponent: Opponent | None) -> None:
        if opponent and opponent.puzzle and opponent.needs_other_hands:
            self.query_one(StatusLine).hint = (
                "That twist has other moves. Play it with: "
                + rps_command("puzzle", opponent.puzzle.number, "--hard"))
        elif opponent:
            self.controller.challenge(opponent)
            self.action_open("board")

    def _show_card(self, match: MatchState) -> None:
        """Show the result of `match`, unless the user has moved on."""
        if (match is self.controller.match and self._page == "board"
                and self.is_running):
            self.action_open("card")

    def _update(self) -> None:
        """Refresh the visible widgets from the controller's current state."""
        # A timer can fire during shutdown, while widgets are being removed.
        if not self.is_running:
            return
        page = self.query_one(f"#{self._page}")
        assert isinstance(page, (Board, Card, Ladder, Records))
        widgets = self.query_one(Title), page, self.query_one(StatusLine)
        for widget in widgets:
            widget.update_from(self.controller)
        self._update_scroll_hint()
        bar = self.query_one(KeyBar)
        if bar.rows != (rows := self._key_bar_rows()):
            bar.rows, bar.selected = rows, min(bar.selected, 0)

    def _update_scroll_hint(self) -> None:
        if self.is_running:
            self.query_one(StatusLine).can_scroll = (
                self._page != "ladder" and self._scroller.display
                and self._scroller.show_vertical_scrollbar)

    def _key_bar_rows(self) -> list[list[Binding]]:
        """Return the bindings to show in each of the key bar's two rows."""
        # Hide Rematch and Next on the page where the match is played.
        # Otherwise, just after the match ends, a click meant for a move button
        # could press one of them.
        hidden = ("rematch", "again", "next") if self._page == "board" else ()
        return [
            [each for each in row if each.description
             and each.action not in hidden
             and self.check_action(*actions.parse(each.action)[1:])]
            for row in (BUTTONS, OTHER_KEYS)]
