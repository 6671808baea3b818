"""Arcade: the keys, and which page is showing."""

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
from rps.arcade.controller import Session
from rps.arcade.frame import KeyBar, StatusLine, Title
from rps.arcade.match_view import Board
from rps.arcade.pages import Ladder, Records
from rps.campaign.match_state import MatchState, Opponent
from rps.campaign.saved_rounds import SavedRounds
from rps.console.screen import has_emoji_font
from rps.rules import MOVES
from rps.support.advice import rps_command
from rps.support.text import either

LINGER = 1.2  # seconds for which the last round is shown, before the card
PATIENCE = 0.04  # seconds, after which a bot is shown to be thinking
ROOMY_COLUMNS, ROOMY_ROWS = 78, 23  # any fewer, and the layout is compact
MIDNIGHT_WATCH = 30  # seconds between looks at the date
SURE_OF_GIVING_UP = "To give up, press g again."
INTERRUPTED = 130


def key(name: str, action: str, label: str = "") -> Binding:
    """Bind a key, in either case. With no label, the key bar leaves it out."""
    # With priority, keys are handled as they come, and so in order.
    return Binding(f"{name},{name.upper()}", action, label, priority=True)


BUTTONS = [key("r", "throw('rock')", "Rock"),
           key("p", "throw('paper')", "Paper"),
           key("s", "throw('scissors')", "Scissors"),
           *(key(name, f"choose({seat}, '{move}')", move.capitalize())
             for seat, names in ((1, "asd"), (2, "jkl"))
             for name, move in zip(names, MOVES)),
           key("r", "again", "Rematch"),  # for two people, whose a is a move
           # No move's letter follows, so one key too many does no harm.
           key("a", "rematch", "Rematch"), key("n", "next", "Next"),
           key("h", "hint", "Hint"), key("g", "give_up"),
           key("b", "open('board')", "Board"),
           key("c", "open('card')", "Card"), key("c", "copy", "Copy"),
           key("b", "back", "Back"), key("escape", "back")]
OTHER_KEYS = [key("m", "mind", "Mind"), key("l", "open('ladder')", "Ladder"),
              key("t", "open('records')", "Records"), key("q", "quit", "Quit"),
              key("ctrl+c", "interrupt"), key("ctrl+z", "suspend_process"),
              key("up", "step(-1)"), key("down", "step(1)"),
              key("left", "shift(-1)"), key("right", "shift(1)"),
              key("enter", "enter"),
              *(key(str(number % 10), f"pick({number})")
                for number in range(1, 11))]


@dataclass
class Changed(Message):
    """A match has moved on, or else its thread has met a bug."""

    crash: Exception | None

    def can_replace(self, message: Message) -> bool:
        """Let a burst of rounds be drawn once."""
        return isinstance(message, Changed) and not self.crash


class Arcade(App[None], inherit_bindings=False):
    """Shows a Session, and passes the person's keys on to it."""

    CSS_PATH = "arcade.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [*BUTTONS, *OTHER_KEYS]
    ENABLE_COMMAND_PALETTE = ALLOW_SELECT = False
    AUTO_FOCUS = None

    def __init__(self, history: SavedRounds,
                 first: Opponent | str | None = None,
                 seed: int | None = None,
                 people: tuple[str, str] | None = None) -> None:
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"  # the terminal's own colours, even if light
        self.session = Session(history, first, seed,
                               lambda crash: self.post_message(Changed(crash)),
                               people)
        self._page = "board"
        self._ended: MatchState | None = None  # the last to get its card

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        from rps.arcade.driver import Terminal  # Windows cannot load it

        return Terminal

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
                       self._mention_scrolling)
        self.set_interval(MIDNIGHT_WATCH, self._update)
        # Only then, so that an opponent's homework does not slow the start.
        self.call_after_refresh(self.session.start)
        if sys.platform != "win32":
            # The command's handlers would raise inside whatever task is on.
            for number in (signal.SIGTERM, signal.SIGHUP):
                if callable(signal.getsignal(number)):
                    get_running_loop().add_signal_handler(
                        number, self.exit, None, 128 + number)

    def on_resize(self, event: events.Resize) -> None:
        columns, rows = event.size
        self.set_class(columns < ROOMY_COLUMNS or rows < ROOMY_ROWS, "compact")
        self.call_after_refresh(self._update)

    def on_key(self, event: events.Key) -> None:
        """Only a key that means nothing here comes this far."""
        if event.is_printable and self.is_running:
            keys = [each.key[0] for row in self._offered()
                    for each in row if each.key[1] == ","]
            self.query_one(StatusLine).hint = (
                f"{event.character} does nothing here. Press {either(keys)}.")

    def on_click(self, event: events.Click) -> None:
        if clicked := event.style.meta.get("key"):
            self.simulate_key(clicked)

    def on_option_list_option_selected(
            self, event: OptionList.OptionSelected) -> None:
        self.action_pick(event.option_index + 1)

    def on_changed(self, event: Changed) -> None:
        if event.crash:
            raise event.crash
        match = self.session.match
        if match.is_over and match is not self._ended:
            self._ended = match
            self.set_timer(PATIENCE if match.failure else LINGER,
                           partial(self._bring_card, match))
        self._update()

    def check_action(self, action: str,
                     parameters: tuple[object, ...]) -> bool:
        page, session = self._page, self.session
        is_in_play, is_alone = page in ("board", "card"), not session.people
        is_after_a_match = is_in_play and not session.wants_moves
        match [action, *parameters]:
            case ["throw" | "choose", *_]:
                return (is_in_play and session.wants_moves
                        and is_alone == (action == "throw"))
            case ["rematch"]:
                return is_in_play and is_alone
            case ["again"]:
                return is_after_a_match and not is_alone
            case ["give_up"]:
                return is_in_play and session.wants_moves and bool(
                    session.match.attempt)
            case ["hint"]:
                return is_in_play and session.campaign.has_a_hint(
                    session.match)
            case ["next"]:
                return is_after_a_match and bool(session.next_opponent)
            case ["copy"]:
                return page == "card" and bool(session.match.attempt)
            case ["open", "board"]:
                return page == "card"
            case ["open", "card"]:
                return page == "board" and session.match.is_over
            case ["open", _]:
                return is_alone
            case ["back"]:
                return not is_in_play
            case ["mind"]:
                return page == "board"
            case ["pick", _]:
                return page == "ladder"
        return True

    def action_throw(self, move: str) -> None:
        self.query_one(StatusLine).hint = ""
        self.session.throw(move)
        self.set_timer(PATIENCE, self._update)

    def action_choose(self, seat: int, move: str) -> None:
        self.query_one(StatusLine).hint = ""
        self.session.choose(seat, move)
        self._update()

    def action_hint(self) -> None:
        self.session.take_hint()
        self._update()

    def action_give_up(self) -> None:
        status = self.query_one(StatusLine)
        if status.hint == SURE_OF_GIVING_UP:
            status.hint = ""
            self.session.give_up()
        else:
            status.hint = SURE_OF_GIVING_UP

    def action_copy(self) -> None:
        if attempt := self.session.match.attempt:
            self.copy_to_clipboard(attempt.line_to_share(has_emoji_font()))
            self.query_one(StatusLine).hint = (
                "Copied, if your terminal allows it. The line is also shown "
                "when you quit.")

    def action_rematch(self) -> None:
        self._challenge(self.session.match.opponent)

    action_again = action_rematch

    def action_next(self) -> None:
        self._challenge(self.session.next_opponent)

    def action_pick(self, number: int) -> None:
        numbered = dict(enumerate(self.session.campaign.opponents, start=1))
        self._challenge(numbered.get(number))

    def action_open(self, page: str) -> None:
        self.query_one(StatusLine).hint = ""
        self.session.history.progress.refresh()
        self._page = self.query_one(ContentSwitcher).current = page
        self._scroller.scroll_home(animate=False, immediate=True)
        self._update()
        match, bar = self.session.match, self.query_one(KeyBar)
        bar.rows = self._offered()
        # After a win, Enter goes on. After anything else, it tries again.
        goes_on = bool(match.is_won and self.session.next_opponent)
        bar.chosen = {"card": int(goes_on), "records": 0}.get(page, -1)
        if page == "ladder":
            opponents = self.session.campaign.opponents
            self.query_one(Ladder).highlighted = (
                opponents.index(match.opponent) if match.opponent in opponents
                else 0)  # it was yesterday's puzzle

    async def action_back(self) -> None:
        self.action_open("card" if self.session.match.is_over else "board")

    def action_mind(self) -> None:
        self.toggle_class("mindless")
        self._update()

    def action_step(self, step: int) -> None:
        scroller = self._scroller
        if isinstance(scroller, Ladder):
            scroller.highlighted = ((scroller.highlighted or 0) + step
                                    ) % scroller.option_count
        elif scroller.max_scroll_y:
            scroller.scroll_relative(y=step, animate=False, immediate=True)
        else:
            self.action_shift(step)

    def action_shift(self, step: int) -> None:
        bar = self.query_one(KeyBar)
        if bar.chosen >= 0:
            bar.chosen = (bar.chosen + step) % len(bar.rows[0])

    async def action_enter(self) -> None:
        bar = self.query_one(KeyBar)
        if self._page == "ladder":
            self.action_pick((self.query_one(Ladder).highlighted or 0) + 1)
        elif bar.chosen >= 0:
            await self.run_action(bar.rows[0][bar.chosen].action)
        elif self.session.match.is_over:
            self.action_open("card")

    def action_interrupt(self) -> None:
        self.exit(return_code=INTERRUPTED)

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
            self.session.challenge(opponent)
            self.action_open("board")

    def _bring_card(self, match: MatchState) -> None:
        if (match is self.session.match and self._page == "board"
                and self.is_running):
            self.action_open("card")

    def _update(self) -> None:
        """Have what is on the screen read the session again."""
        if not self.is_running:  # a timer may fire as the widgets are removed
            return
        page = self.query_one(f"#{self._page}")
        assert isinstance(page, (Board, Card, Ladder, Records))
        for part in (self.query_one(Title), page, self.query_one(StatusLine)):
            part.follow(self.session)
        self._mention_scrolling()
        bar = self.query_one(KeyBar)
        if bar.rows != (offered := self._offered()):
            bar.rows, bar.chosen = offered, min(bar.chosen, 0)

    def _mention_scrolling(self) -> None:
        if self.is_running:
            self.query_one(StatusLine).can_scroll = (
                self._page != "ladder" and self._scroller.display
                and self._scroller.show_vertical_scrollbar)

    def _offered(self) -> list[list[Binding]]:
        # On the board these two are no buttons, or a late click would hit one.
        hidden = ("rematch", "again", "next") if self._page == "board" else ()
        return [
            [each for each in row if each.description
             and each.action not in hidden
             and self.check_action(*actions.parse(each.action)[1:])]
            for row in (BUTTONS, OTHER_KEYS)]
