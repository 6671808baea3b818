"""Running a Python bot in its own process, and answering requests from rps.

rps and a bot exchange lines of text: see "The line protocol" in
docs/bot-reference.md. A Python bot's process also accepts these requests:

survey    list the bots in the file
explain   return the bot's explanation of its last move
chance    say whether the bot has used any randomness

The process can send these messages, each a word followed by JSON:

fault     the bot has failed; this can be the answer to any request
reached   the bot has read something outside its own files
warning   a warning for the bot's author
pdb       under --debug, the debugger needs a line of input
learned   under --debug, the bot's learn() has returned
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
    SMALL_READ_BYTES,
    cap_tasks_of_root,
    confine,
)
from rps.bots.python_host.adapters import ADAPTERS, Adapter
from rps.bots.python_host.file_access import AccessWatcher
from rps.bots.python_host.randomness import Randomness
from rps.bots.python_host.source import SOURCE_VARIABLE, Source

# A function that reports a timeout. It takes the bot's current stack frame.
Report = Callable[[FrameType | None], object]

if sys.platform == "win32":
    from threading import Thread, get_ident

    from rps.support.windows import NamedEvent

    def when_time_is_up(report: Report) -> None:
        """Call `report` when rps signals a timeout through a Windows event.

        The event has the same name as the bot's temporary folder.
        """
        flag = NamedEvent(os.path.basename(os.environ["TMPDIR"]))
        bots_thread = get_ident()

        def wait() -> None:
            flag.wait()
            # Switch threads often, so that a busy bot cannot delay the report.
            sys.setswitchinterval(1e-5)
            report(sys._current_frames()[bots_thread])

        Thread(target=wait, daemon=True).start()

else:
    def when_time_is_up(report: Report) -> None:
        """Call `report` when this process receives SIGTERM.

        Restore the default handler in child processes. multiprocessing.Pool
        ends its workers with SIGTERM, which must not be reported as a timeout.
        """
        signal.signal(signal.SIGTERM, lambda _, frame: report(frame))
        os.register_at_fork(after_in_child=lambda: signal.signal(
            signal.SIGTERM, signal.SIG_DFL))


def main(job: str) -> NoReturn:
    """Run a bot in this new process. `job` is the bot's settings, as JSON."""
    confine()
    PythonHost(json.loads(job)).run()


class PythonHost:
    """Runs a bot, and answers requests from rps, such as `move` and `learn`.

    The standard streams are replaced, so that the bot cannot interfere with
    the protocol by printing or by reading input.
    """

    def __init__(self, job: dict[str, Any]) -> None:
        self._job, self._options = job, job["options"]
        self._game_type = bot_game(self._options["game"])
        self._moment = Moment()
        self._bot: Adapter | None = None
        self._folder, copy = os.getcwd(), os.environ["TMPDIR"]
        above, uses_own_rps = (list(map(os.path.abspath, job.get(name, [])))
                               for name in ("above", "uses_own_rps"))
        source: list[Any] = [job["path"] and os.path.abspath(job["path"]),
                             copy, above, job.get("unhidden", []),
                             uses_own_rps]
        os.environ[SOURCE_VARIABLE] = json.dumps(source)
        self._source = Source(*source)
        if job["path"] and self._source.hidden_modules:
            # The bot has a file named like a library module, such as ast.py.
            # Load diagnosis.py now, while its imports still find the real
            # modules.
            _diagnosis()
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
        self._randomness = Randomness(copy)
        if self._options["sandbox"]:
            cap_tasks_of_root()
        elif job["path"]:
            AccessWatcher(copy, self._options["adapter"],
                          job.get("is_alone", False),
                          partial(self._send, "reached"))

    def run(self) -> NoReturn:
        # Reserve some memory. If the bot runs out of memory, the reserve is
        # freed, so that there is enough to report the error.
        spare_memory = bytes(2**23)
        try:
            for line in self._requests:
                self._answer(line)
        except BaseException as error:  # noqa: BLE001
            del spare_memory
            fault = _diagnosis().fault_from_error(error, self._moment,
                                                  self._bot)
            if self._options["sandbox"] and (
                    _diagnosis().may_be_sandbox_error(error)):
                fault = fault.noting(IN_THE_SANDBOX)
            self.report(fault)
        with suppress(Exception):
            self._prints.flush()
        os._exit(0)

    def report(self, fault: Fault) -> NoReturn:
        """Send a fault to rps, and exit.

        os._exit() is used because the bot could catch a SystemExit.
        """
        with suppress(Exception):
            self._prints.flush()
        if self._bot and self._bot.note:
            fault = fault.noting(self._bot.note)
        # Remove the path of the temporary folder, which is different every
        # time.
        self._send("fault", fault._replace(cause=fault.cause.replace(
            self._folder + os.sep, "")))
        os._exit(1)

    def _read_keyboard(self, frame: FrameType, is_pdb: bool) -> str:
        if not is_pdb:
            self.report(_diagnosis().input_fault(frame, self._moment))
        if self._options["is_probe"]:
            return "continue\n"
        if not self._options["debug"]:
            self.report(_diagnosis().fault_at_frame(
                frame, self._moment, "breakpoint", "it stops for the "
                "debugger. Play it with --debug, or take that line out."))
        self._send("pdb", None)
        return str(json.loads(next(self._requests)))

    def _time_up(self, frame: FrameType | None) -> NoReturn:
        self.report(_diagnosis().fault_at_frame(frame, self._moment, "timeout",
                                                "it was told to stop"))

    def _send(self, word: str, content: object) -> None:
        os.write(self._answers, f"{word} {json.dumps(content)}\n".encode())

    def _answer(self, request: bytes) -> None:
        match request.split():
            case [b"survey"]:
                self._survey()
            case [b"chance"]:
                self._send("chance", self._randomness.is_used)
            case [b"explain"] if self._bot:
                self._send("explain", self._bot.explain())
            case [b"start", _, seed]:
                self._start(int(seed))
            case [b"start", _, seed, rounds]:
                self._play_rounds(self._start(int(seed), int(rounds)))
            case [b"move", *sizes] if self._bot:
                self._moment.reach(tuple(map(int, sizes)))
                os.write(self._answers, self._game_type.write_move(
                    self._bot.move(self._moment.position)))

    def _play_rounds(self, bot: Adapter) -> None:
        """Answer `move` and `learn` requests until the input ends.

        A tournament spends most of its time in this loop, so it is kept fast.
        """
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
                # When a saved game is resumed, rps sends `learn` for each past
                # round, with no `move` before it. Call move() anyway, because
                # many bots update their state there.
                if not has_moved:
                    bot.move(())
                moment.has_learned, has_moved = True, False
                bot.learn(*rounds[line])
                moment.round += 1
                if is_debugging:
                    self._send("learned", None)
            else:
                self._answer(line)

    def _survey(self) -> None:
        # Import lazily, because a match never needs this.
        from rps.bots.python_host import discovery

        self._randomness.seed(0)
        self._send("survey", discovery.survey(
            self._source, self._game_type,
            discovery.Context(*self._job["context"])))

    def _start(self, seed: int, rounds: int = 0) -> Adapter:
        self._randomness.seed(seed)
        bot = ADAPTERS[self._job["adapter"]](
            self._game_type, self._source, self._job["entry"], rounds)
        # Randomise the addresses that new objects will get. Do so before the
        # bot's file runs, and again before the bot's class is instantiated.
        if self._bot is None:
            self._randomness.move_addresses(seed)
            bot.before_building = partial(self._randomness.move_addresses,
                                          seed)
        self._bot = bot
        if self._job["adapter"] == "--adapter":
            bot.adapter_path = self._options["adapter"]
        # The cache makes sure that each warning is sent only once.
        bot.warn = cache(partial(self._send, "warning"))
        bot.start()
        os.write(self._answers, b"ready\n")
        self._moment.start()
        return bot


def _diagnosis() -> Any:
    """Import diagnosis.py, which is slow to load and seldom needed."""
    return import_module("rps.bots.python_host.diagnosis")


def lines_of(stream: int) -> Iterator[bytes]:
    """Yield each line without its newline, faster than a file object can."""
    unfinished = b""
    while received := os.read(stream, SMALL_READ_BYTES):
        lines = (unfinished + received).split(b"\n")
        unfinished = lines.pop()
        yield from lines


class Keyboard(io.RawIOBase):
    """Replaces a bot's standard input, getting each line from a callback.

    The callback is called as read(frame, is_pdb). `frame` is the current stack
    frame. `is_pdb` is True if the debugger is asking for the input.
    """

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
