"""View: where each picture goes, and which page is showing."""

from collections.abc import Callable

from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content
from textual.screen import Screen

from rps.arcade import board, frame, records
from rps.arcade.card import card
from rps.arcade.drawing import match_chart
from rps.arcade.frame import KeyRows
from rps.arcade.match import ROUNDS
from rps.arcade.mind import mind
from rps.arcade.session import Session
from rps.arcade.widgets import Panel, Picture

BOARD, CARD, LADDER, RECORDS = "board", "card", "ladder", "records"
ROOMY_COLUMNS, ROOMY_ROWS = 78, 23  # any fewer, and the layout is compact
FRAME = 0.04  # seconds
LUNGE = 3  # columns by which the hands come forward, to show a new round


class View(Screen[None], inherit_bindings=False):
    """Draws a session. `keys` gives what the key bar should offer."""

    def __init__(self, session: Session, keys: Callable[[], KeyRows]) -> None:
        super().__init__()
        self.page = BOARD
        self._session = session
        self._is_compact, self._setback = False, 0
        self._title = Picture("title", lambda width, _: frame.title(
            session, width, self._is_compact))
        self._score = Picture("score", lambda *size: board.score(
            session.match, *size))
        self._stage = Picture("stage", lambda *size: board.stage(
            session.match, self._setback, *size))
        self._chart = Picture("chart", lambda *size: match_chart(
            session.match.rounds, ROUNDS, *size))
        self._keys = Picture("keys", lambda width, _: frame.key_bar(
            *keys(), width, self._is_compact))
        self._status = Panel("status", lambda _: frame.status(session.memory))
        self._panels = {  # the part of each page that can scroll
            BOARD: Panel("mind", lambda width: mind(
                session.match, width, self._is_compact)),
            CARD: Panel(CARD, lambda width: card(
                session, width, self._is_compact)),
            LADDER: Panel(LADDER, lambda width: records.ladder(
                session, width, self._is_compact)),
            RECORDS: Panel(RECORDS, lambda width: records.record_book(
                session.memory, width, self._is_compact))}
        self._panels[LADDER].border_title = "Press a number, or click"
        self._panels[RECORDS].border_title = "Your records, in rounds"
        self._pages = self._panels | {BOARD: Container(
            Container(self._score, self._stage, self._chart, id="table"),
            self._panels[BOARD], id=BOARD)}

    @property
    def panel(self) -> Panel:
        return self._panels[self.page]

    def compose(self) -> ComposeResult:
        yield from (self._title, *self._pages.values(), self._keys,
                    self._status)

    def on_mount(self) -> None:
        self._next_frame = self.set_interval(FRAME, self._settle, pause=True)
        self._fit(*self.app.size)

    def on_resize(self, event: events.Resize) -> None:
        self._fit(*event.size)

    def turn_to(self, page: str) -> None:
        self.page = page
        self.panel.scroll_home(animate=False, immediate=True)
        self.redraw()

    def toggle_mind(self) -> None:
        self.toggle_class("mindless")
        self.redraw()

    def expect_round(self) -> None:
        """Show that a bot is slow, unless it answers within a frame."""
        self._next_frame.reset()

    def show_round(self) -> None:
        """Show the result at once, with the hands still coming forward."""
        self._setback = LUNGE
        self._next_frame.reset()

    def redraw(self) -> None:
        match = self._session.match
        for name, page in self._pages.items():
            page.display = name == self.page
        self._chart.border_title = board.form(match)
        self._panels[BOARD].border_title = Content(
            f"Mind of {match.opponent.name}")
        for part in (self._title, self._score, self._stage, self._chart,
                     self.panel, self._keys, self._status):
            part.redraw()
        # Only then is it known whether there is anything to scroll.
        self.call_after_refresh(self._keys.redraw)

    def _settle(self) -> None:
        self._setback //= 2
        if not self._setback:
            self._next_frame.pause()
        self._stage.redraw()

    def _fit(self, columns: int, rows: int) -> None:
        self._is_compact = columns < ROOMY_COLUMNS or rows < ROOMY_ROWS
        self.set_class(self._is_compact, "compact")
        self.redraw()
