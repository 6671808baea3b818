"""Runs a Python bot behind the line protocol, in a process of its own.

Between rps and this host the protocol has more lines, each a word and JSON.
"survey" asks what the file holds, "explain" why the bot moved, and "chance"
whether it has drawn on any. Any request may be answered by "fault", and
"reached" or "warning" may come before an answer.
Under --debug, "pdb" asks for a typed line, and "learned" answers each learn.
"""

import io
import json
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from types import FrameType
from typing import Any, NoReturn

from rps.bots.faults import Fault, Moment
from rps.bots.games import bot_game
from rps.bots.limits import (
    IN_THE_SANDBOX,
    SMALL_READ,
    cap_tasks_of_root,
    confine,
)
from rps.bots.python_host.adapters import ADAPTERS, Adapter
from rps.bots.python_host.file_access import Reach
from rps.bots.python_host.randomness import Chance
from rps.bots.python_host.source import SOURCE_VARIABLE, Source

Report = Callable[[FrameType | None], object]  # given where the bot is

if sys.platform == "win32":
    from threading import Thread, get_ident

    from rps.support.windows import Flag

    def when_time_is_up(report: Report) -> None:
        """Wait for the flag that is named after the bot's copy."""
        flag = Flag(os.path.basename(os.environ["TMPDIR"]))
        bots_thread = get_ident()

        def wait() -> None:
            flag.wait()
            sys.setswitchinterval(1e-5)  # or a busy bot holds up the report
            report(sys._current_frames()[bots_thread])

        Thread(target=wait, daemon=True).start()

else:
    def when_time_is_up(report: Report) -> None:
        """Handle SIGTERM, but not in a child: a Pool ends its own that way."""
        signal.signal(signal.SIGTERM, lambda _, frame: report(frame))
        os.register_at_fork(after_in_child=lambda: signal.signal(
            signal.SIGTERM, signal.SIG_DFL))


def main(job: str) -> NoReturn:
    """Host a bot in a new interpreter."""
    confine()
    PythonHost(json.loads(job)).run()


class PythonHost:
    """Keeps the protocol's streams, and the keyboard, away from the bot."""

    def __init__(self, job: dict[str, Any]) -> None:
        self._job, self._options = job, job["options"]
        self._game_type = bot_game(self._options["game"])
        self._moment = Moment()
        self._bot: Adapter | None = None
        self._folder, copy = os.getcwd(), os.environ["TMPDIR"]
        above, on_own_rps = (list(map(os.path.abspath, job.get(name, [])))
                             for name in ("above", "on_own_rps"))
        source: list[Any] = [job["path"] and os.path.abspath(job["path"]),
                             copy, above, job.get("unhidden", []), on_own_rps]
        os.environ[SOURCE_VARIABLE] = json.dumps(source)
        self._source = Source(*source)
        if job["path"] and self._source.hidden_modules:
            _blame()  # now, before the bot's files can hide what that imports
        self._requests, self._answers = lines_of(os.dup(0)), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        prints = io.FileIO(1, "w", closefd=False)
        is_live = self._options["debug"]
        self._prints = sys.stdout = sys.stderr = io.TextIOWrapper(
            prints if is_live else io.BufferedWriter(prints), "utf-8",
            "replace", write_through=is_live)
        sys.stdin = io.TextIOWrapper(io.BufferedReader(
            Keyboard(self._read_keyboard)), "utf-8")
        sys.argv = [self._source.path]
        when_time_is_up(self._time_up)
        self._chance = Chance(copy)
        if self._options["sandbox"]:
            cap_tasks_of_root()
        elif job["path"]:
            Reach(copy, self._options["adapter"], job.get("is_alone", False),
                  partial(self._say, "reached"))

    def run(self) -> NoReturn:
        reserve = bytes(2**23)  # room to report that memory has run out
        try:
            for line in self._requests:
                self._answer(line)
        except BaseException as error:  # noqa: BLE001
            del reserve
            fault = _blame().blame(error, self._moment, self._bot)
            if self._options["sandbox"] and _blame().may_be_a_refusal(error):
                fault = fault.noting(IN_THE_SANDBOX)
            self.report(fault)
        with suppress(Exception):
            self._prints.flush()
        os._exit(0)

    def report(self, fault: Fault) -> NoReturn:
        """Tell rps, and exit at once, so no `except:` can swallow it."""
        with suppress(Exception):
            self._prints.flush()
        if self._bot and self._bot.note:
            fault = fault.noting(self._bot.note)
        # The copy's name is new each time, and means nothing to its author.
        self._say("fault", fault._replace(cause=fault.cause.replace(
            self._folder + os.sep, "")))
        os._exit(1)

    def _read_keyboard(self, frame: FrameType, is_pdb: bool) -> str:
        if not is_pdb:
            self.report(_blame().blame_input(frame, self._moment))
        if self._options["is_probe"]:
            return "continue\n"
        if not self._options["debug"]:
            self.report(_blame().blame_here(
                frame, self._moment, "breakpoint", "it stops for the "
                "debugger. Play it with --debug, or take that line out."))
        self._say("pdb", None)
        return str(json.loads(next(self._requests)))

    def _time_up(self, frame: FrameType | None) -> NoReturn:
        self.report(_blame().blame_here(frame, self._moment, "timeout",
                                        "it was told to stop"))

    def _say(self, word: str, content: object) -> None:
        os.write(self._answers, f"{word} {json.dumps(content)}\n".encode())

    def _answer(self, request: bytes) -> None:
        match request.split():
            case [b"survey"]:
                self._survey()
            case [b"chance"]:
                self._say("chance", self._chance.is_drawn)
            case [b"explain"] if self._bot:
                self._say("explain", self._bot.explain())
            case [b"start", _, seed]:
                self._start(int(seed))
            case [b"start", _, seed, rounds]:
                self._play_rounds(self._start(int(seed), int(rounds)))
            case [b"move", *sizes] if self._bot:
                self._moment.reach(tuple(map(int, sizes)))
                os.write(self._answers, self._game_type.write_move(
                    self._bot.move(self._moment.position)))

    def _play_rounds(self, bot: Adapter) -> None:
        """Play to the end of input. A tournament's time goes here."""
        moment, is_debugging = self._moment, self._options["debug"]
        moves = self._game_type.moves
        answers = {move: self._game_type.write_move(move) for move in moves}
        rounds = {f"learn {mine} {theirs}".encode(): (mine, theirs)
                  for mine in moves for theirs in moves}
        has_moved = False
        for line in self._requests:
            if line == b"move":
                os.write(self._answers, answers[bot.move(())])
                has_moved = True
            elif line in rounds:
                if not has_moved:  # resuming: most bots learn as they move
                    bot.move(())
                moment.has_learned, has_moved = True, False
                bot.learn(*rounds[line])
                moment.round += 1
                if is_debugging:
                    self._say("learned", None)
            else:
                self._answer(line)

    def _survey(self) -> None:
        from rps.bots.python_host import discovery  # as for _blame()

        self._chance.seed(0)
        self._say("survey", discovery.survey(
            self._source, self._game_type,
            discovery.Context(*self._job["context"])))

    def _start(self, seed: int, rounds: int = 0) -> Adapter:
        self._chance.seed(seed)
        bot = ADAPTERS[self._job["adapter"]](
            self._game_type, self._source, self._job["entry"], rounds)
        if self._bot is None:  # before its file runs, and before its class
            self._chance.move_addresses(seed)
            bot.before_building = partial(self._chance.move_addresses, seed)
        self._bot = bot
        if self._job["adapter"] == "--adapter":
            bot.adapter_path = self._options["adapter"]
        bot.warn = cache(partial(self._say, "warning"))  # each one once
        bot.start()
        os.write(self._answers, b"ready\n")
        self._moment.start()
        return bot


def _blame() -> Any:
    """Load what most matches never need, and a sandbox has not got ready."""
    return import_module("rps.bots.python_host.diagnosis")


def lines_of(stream: int) -> Iterator[bytes]:
    """Yield each line, bare. This costs less than a file object does."""
    unfinished = b""
    while received := os.read(stream, SMALL_READ):
        lines = (unfinished + received).split(b"\n")
        unfinished = lines.pop()
        yield from lines


class Keyboard(io.RawIOBase):
    """Calls `read` with its frame, and with whether pdb is asking."""

    def __init__(self, read: Callable[[FrameType, bool], str]) -> None:
        super().__init__()
        self._read = read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any, /) -> int:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_globals.get("__name__") != "pdb":
            frame = frame.f_back
        line = self._read(sys._getframe(), bool(frame)).encode()[:len(buffer)]
        buffer[:len(line)] = line
        return len(line)
