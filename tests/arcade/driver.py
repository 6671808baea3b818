"""Playing the arcade through Textual's pilot, and reading its screen."""

import asyncio
import csv
from contextlib import nullcontext
from functools import wraps
from time import monotonic

from textual import events

from rps.arcade.app import Arcade
from rps.campaign.match_state import Opponent
from rps.campaign.saved_rounds import SavedRounds
from rps.savefile.progress import Progress

HEADER = "player_move,opponent_move,result,opponent,date\n"


def piloted(test):
    """Let pytest run a test that is a coroutine."""
    @wraps(test)
    def run(*arguments, **keywords):
        asyncio.run(test(*arguments, **keywords))
    return run


def visitor(player, name="visitor"):
    """Make an opponent of a player in this process."""
    return Opponent(name, "visits", lambda seed, rounds: nullcontext(player))


def cracked(*names):
    for name in names:
        Progress("me.csv").add(f"beat {name}", "cracked in 5 rounds")


def saved(column, path="me.csv"):
    with open(path, encoding="utf-8") as file:
        return [row[column] for row in csv.DictReader(file)]


class Visit:
    """An arcade that is open for the length of an `async with`."""

    def __init__(self, first="rock", path="me.csv", size=(80, 24), seed=1,
                 people=None):
        self.app = Arcade(SavedRounds(path), first, seed, people)
        self._running = self.app.run_test(size=size)

    async def __aenter__(self):
        self.pilot = await self._running.__aenter__()
        return self

    async def __aexit__(self, *error):
        try:
            await self._running.__aexit__(*error)
        finally:
            self.summary = self.app.controller.close()

    @property
    def lines(self):
        return [strip.text for strip
                in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    def type(self, keys):
        """Send keys all at once, where the pilot would wait after each."""
        for key in keys:
            self.app.post_message(events.Key(key, None))

    async def sees(self, *words, gone=False):
        deadline = monotonic() + 20
        while any((each in self.text) == gone for each in words):
            assert monotonic() < deadline, f"{words} in:\n{self.text}"
            await asyncio.sleep(0.01)

    async def click(self, words):
        await self.sees(words)
        row = max(row for row, line in enumerate(self.lines) if words in line)
        await self.pilot.click(offset=(self.lines[row].index(words), row))
