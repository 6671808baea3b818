"""Arcade: turns keys and clicks into actions."""

import signal
import sys
from asyncio import get_running_loop
from dataclasses import dataclass
from functools import partial

from textual import events
from textual.app import App
from textual.message import Message

from rps.arcade.frame import Command, KeyRows
from rps.arcade.match import Match
from rps.arcade.memory import Memory
from rps.arcade.opponents import Opponent
from rps.arcade.session import Session
from rps.arcade.view import BOARD, CARD, LADDER, RECORDS, View
from rps.rules import CLASSIC

LINGER = 1.2  # seconds for which the last round is shown, before the card
INTERRUPTED = 130


@dataclass
class Changed(Message):
    """A match has moved on, or else its thread has met a bug."""

    crash: Exception | None

    def can_replace(self, message: Message) -> bool:
        """Let a burst of rounds be drawn once."""
        return isinstance(message, Changed) and not self.crash


class Arcade(App[None], inherit_bindings=False):
    """Nothing takes the focus, so every key is handled here, in order."""

    CSS_PATH = "arcade.tcss"
    ENABLE_COMMAND_PALETTE = ALLOW_SELECT = False

    def __init__(self, memory: Memory, first: Opponent | str | None = None,
                 seed: int | None = None) -> None:
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"  # the terminal's own colours, even if light
        self.session = Session(memory, first, seed,
                               lambda crash: self.post_message(Changed(crash)))
        self._shown = 0  # rounds of this match
        self._has_ended = False  # whether its end has been noticed

    def get_default_screen(self) -> View:
        self.view = View(self.session, self._keys)
        return self.view

    def on_mount(self) -> None:
        # Only then, so that an opponent's homework does not slow the start.
        self.call_after_refresh(self.session.match.start)
        if sys.platform != "win32":
            # The command's handlers would raise inside whatever task is on.
            for number in (signal.SIGTERM, signal.SIGHUP):
                if callable(signal.getsignal(number)):
                    get_running_loop().add_signal_handler(
                        number, self.exit, None, 128 + number)

    def on_key(self, event: events.Key) -> None:
        self._press(event.key.lower())

    def on_click(self, event: events.Click) -> None:
        self._press(event.style.meta.get("key", ""))

    def on_changed(self, event: Changed) -> None:
        if event.crash:
            raise event.crash
        match = self.session.match
        if len(match.reveals) > self._shown:
            self._shown = len(match.reveals)
            self.view.show_round()
        if match.is_over and not self._has_ended:
            self._has_ended = True
            if match.failure:
                self._bring_card(match)
            else:
                self.view.set_timer(LINGER, partial(self._bring_card, match))
        self.view.redraw()

    def _press(self, key: str) -> None:
        own, common = self._keys()
        for command in own + common:
            if command.key == key:
                command.action()

    def _keys(self) -> KeyRows:
        return self._page_keys(), self._common_keys()

    def _page_keys(self) -> list[Command]:
        match, view = self.session.match, self.view
        back = partial(view.turn_to, CARD if match.is_over else BOARD)
        if view.page in (LADDER, RECORDS):
            picks = [Command(str(number), "", partial(self._challenge, each))
                     for number, each in enumerate(self.session.opponents, 1)]
            return [Command("b", "Back", back), Command("escape", "", back),
                    *(picks if view.page == LADDER else [])]
        if match.wants_moves:
            return [Command(letter, move.title(), partial(self._throw, move))
                    for letter, move in zip(CLASSIC.letters, CLASSIC.moves)]
        # No move's letter is here, so one key too many does no harm.
        keys = [Command("a", "Rematch",
                        partial(self._challenge, match.opponent))]
        if following := self.session.next_opponent:
            keys.append(Command("n", "Next opponent",
                                partial(self._challenge, following)))
        if view.page == CARD:
            return [*keys, Command("b", "Board", partial(view.turn_to, BOARD))]
        # Nor does one click too many, for these are not yet buttons.
        return [*(key._replace(label="") for key in keys),
                Command("c", "Card" if match.is_over else "", back)]

    def _common_keys(self) -> list[Command]:
        view, panel = self.view, self.view.panel
        keys = [Command("l", "Ladder", partial(view.turn_to, LADDER)),
                Command("t", "Records", partial(view.turn_to, RECORDS)),
                Command("q", "Quit", self.exit),
                Command("ctrl+c", "", partial(self.exit, None, INTERRUPTED))]
        if view.page == BOARD:
            keys.insert(0, Command("m", "Mind", view.toggle_mind))
        if panel.display and panel.max_scroll_y:
            scroll = partial(panel.scroll_relative, animate=False,
                             immediate=True)
            keys += [Command("up", "", partial(scroll, y=-1)),
                     Command("down", "↑↓", partial(scroll, y=1))]
        return keys

    def _throw(self, move: str) -> None:
        self.session.match.throw(move)
        self.view.expect_round()

    def _challenge(self, opponent: Opponent) -> None:
        self.session.challenge(opponent)
        self._shown, self._has_ended = 0, False
        self.view.turn_to(BOARD)

    def _bring_card(self, match: Match) -> None:
        if match is self.session.match and self.view.page == BOARD:
            self.view.turn_to(CARD)
